# Maven runs this to link the JNI shim and libbli.a into the library that the jar carries, beside its licences.
sources := $(wildcard src/main/c/*.c)
archive := $(PREFIX)/$(LIBDIR)/libbli.a
system_libraries = $(shell sed -n 's/^Libs.private://p' "$(PREFIX)/$(LIBDIR)/pkgconfig/bli.pc")

.PHONY: shim check-jni-log

# Always relinked, as dates say nothing when PREFIX changes. nodelete: libbli's threads may outlive a class loader.
shim:
	@test -f "$(archive)" || { echo "$(archive) is missing: install libbli and set -Dbli.prefix" >&2; exit 1; }
	mkdir -p target/classes/bli/linux-$(ARCH)
	install -D -m 644 -t target/classes/META-INF/licenses/libbli "$(PREFIX)"/share/licenses/libbli/*
	$(CC) -std=c11 -O2 -Wall -Wextra -Wmissing-prototypes -Werror -fPIC -shared $(CFLAGS) \
	  -I"$(JDK)/include" -I"$(JDK)/include/linux" -I"$(PREFIX)/include" -Itarget/include $(sources) "$(archive)" \
	  -s -Wl,--version-script=src/main/c/exports.map,--gc-sections,--as-needed,-z,defs,-z,nodelete,-z,noexecstack \
	  $(system_libraries) $(LDFLAGS) -o target/classes/bli/linux-$(ARCH)/libbli_jni.so

# The JVM only prints what -Xcheck:jni finds.
check-jni-log:
	grep -q -e -Xcheck:jni target/jvm.log
	! grep -i -A8 warning target/jvm.log
