/* The shorthand in which the methods of bli.Native are written. */
#ifndef BLI_JNI_NATIVES_H
#define BLI_JNI_NATIVES_H

#include <string.h>

#include "bli_Native.h"
#include "frame.h"

#define NATIVE(result, name, ...) \
  JNIEXPORT result JNICALL Java_bli_Native_##name(JNIEnv *env __attribute__((unused)), \
                                                  jclass owner __attribute__((unused)), ##__VA_ARGS__)
#define BEGIN(java_call) \
  frame f;               \
  begin(&f, env, java_call)
#define BEGIN_WITH_TEXTS(java_call) \
  BEGIN(java_call);                 \
  batch source = input_batch(&f, sources, 1), target = input_batch(&f, targets, 1)
#define PARTS(batch) (batch).values, (batch).offsets
#define LISTS(values, offsets, count) VIEW(values, (offsets)[count]), VIEW(offsets, (count) + 1)
#define STRING(text) VIEW(text, strlen(text))
#define HANDLE(address) ((void *)(address))

/* Runs a call that writes `out`. It can succeed although its last progress report threw. */
#define RETURN_NEW(type, function_call)         \
  type *out = NULL;                             \
  if (RUN(f, function_call)) return (jlong)out; \
  type##_free(out);                             \
  return 0

#endif
