package bli.spark;

import picocli.CommandLine;

/** The values of flags that must be over zero. */
final class Converters {
    private Converters() { }

    /** Refuses zero, which libbli would take for the default. */
    static final class Count implements CommandLine.ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("0*[1-9][0-9]{0,8}")) {
                throw new CommandLine.TypeConversionException(text + " is not a number from 1 to 999999999");
            }
            return Integer.valueOf(text);
        }
    }

    /** Refuses zero likewise. */
    static final class Share implements CommandLine.ITypeConverter<Float> {
        @Override
        public Float convert(String text) {
            float share = Float.parseFloat(text);
            if (!(share > 0 && share <= 1)) {
                throw new CommandLine.TypeConversionException(text + " is not over 0 and at most 1");
            }
            return share;
        }
    }
}
