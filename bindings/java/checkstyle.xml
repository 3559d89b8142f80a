<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <module name="FileLength"><property name="max" value="400"/></module>
  <!-- It is generated. -->
  <module name="SuppressionSingleFilter">
    <property name="checks" value="FileLength"/><property name="files" value="/Options.java"/>
  </module>
  <module name="LineLength"><property name="max" value="120"/></module>
  <module name="FileTabCharacter"/>
  <module name="NewlineAtEndOfFile"/>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="EqualsHashCode"/>
    <module name="StringLiteralEquality"/>
    <module name="EmptyCatchBlock"/>
    <module name="NeedBraces"/>
    <module name="LeftCurly"/>
    <module name="ModifierOrder"/>
    <module name="WhitespaceAfter"/>
    <module name="ConstantName"/>
    <module name="MemberName"/>
    <module name="MethodName"/>
    <module name="MissingJavadocType"/>
  </module>
</module>
