/* What every native method needs: copies of Java's arrays, options, progress, and errors as exceptions. */
#ifndef BLI_JNI_FRAME_H
#define BLI_JNI_FRAME_H

#include <bli.h>
#include <jni.h>
#include <stdbool.h>

_Static_assert(sizeof(size_t) == sizeof(jlong), "offsets cross as long[]");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "an option is the first bytes of a long");

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The state of one native call. Arrays are copied, so a long call never holds up the garbage collector. */
typedef struct {
  JNIEnv *env;
  jobject java_call;
  jthrowable thrown;
  bool out_of_memory;
  bli_options options;
  bli_model_options model_options;
  bli_file_options file_options;
  bli_call_options call;
  bli_error *error;
  bli_report *report;
  size_t copy_count;
  struct array_copy {
    jarray array;
    void *data;
    size_t size;
    bool is_output;
  } copies[16];
} frame;

typedef struct {
  const void *values;
  const size_t *offsets;
  size_t count;
} batch;

/* Part of a handle's memory. */
typedef struct {
  const void *data;
  size_t size;
} view;

/* `java_call` is a bli.Call, or NULL for a function without options and progress. */
void begin(frame *f, JNIEnv *env, jobject java_call);
size_t length(frame *f, jarray array);
const void *input(frame *f, jarray array, size_t value_size);
void *output(frame *f, jarray array, size_t value_size);
batch input_batch(frame *f, jobject java_batch, size_t value_size);

/* Whether a callback has thrown. Its exception waits in the frame until libbli has returned. */
bool hold_exception(frame *f);

/* Writes the outputs back and releases the frame. If it returns false, an exception is pending. */
bool finish(frame *f, bli_status status);
#define RUN(f, function_call) finish(&(f), (f).out_of_memory ? BLI_ERROR_OUT_OF_MEMORY : (function_call))

/* Throws unless `status` is BLI_OK. */
bool succeeded(JNIEnv *env, bli_status status, const char *message);

/* Direct ByteBuffers, which Java must copy before it lets go of the handle. */
jobjectArray buffers(JNIEnv *env, const view *views, size_t count);
#define BUFFERS(...) buffers(env, (view[]){__VA_ARGS__}, COUNT(((view[]){__VA_ARGS__})))
#define VIEW(pointer, count) {(pointer), (count) * sizeof *(pointer)}

#endif
