#include "frame.h"

#include <stdlib.h>
#include <string.h>

#include "bli_Native.h"

/* Java names an option by its C field, and sends the values in the order of this table. */
#define MEMBER(group, name) (((frame *)0)->group.name)
#define FIELD(group, name) \
  {#name, offsetof(frame, group.name), sizeof MEMBER(group, name), \
   _Generic(MEMBER(group, name), const char *: true, default: false)}
static const struct {
  const char *name;
  size_t offset, size;
  bool is_label;
} FIELDS[] = {
    FIELD(options, neighbours),
    FIELD(options, margin),
    FIELD(options, retrieval),
    FIELD(options, has_threshold),
    FIELD(options, threshold),
    FIELD(options, keep_share),
    FIELD(options, aligner),
    FIELD(options, level),
    FIELD(options, first_layer),
    FIELD(options, layer_count),
    FIELD(options, distortion),
    FIELD(options, link_threshold),
    FIELD(options, symmetrization),
    FIELD(options, keep_similarities),
    FIELD(options, top),
    FIELD(options, min_count),
    FIELD(options, has_min_score),
    FIELD(options, min_score),
    FIELD(options, preset),
    FIELD(options, threads),
    FIELD(options, random_seed),
    FIELD(options, trained_aligner),
    FIELD(options, seed_lexicon),
    FIELD(options, filter),
    FIELD(options, max_words),
    FIELD(options, examples),
    FIELD(options, keep_tables),
    FIELD(options, method),
    FIELD(options, translator),
    FIELD(options, source_language),
    FIELD(options, target_language),
    FIELD(options, beam),
    FIELD(options, top_p),
    FIELD(options, max_length),
    FIELD(options, index),
    FIELD(options, index_parameters),
    FIELD(options, max_vocabulary),
    FIELD(call, memory_limit),
    FIELD(call, work_dir),
    FIELD(model_options, device),
    FIELD(model_options, device_index),
    FIELD(model_options, precision),
    FIELD(model_options, threads),
    FIELD(model_options, source_language),
    FIELD(model_options, target_language),
    FIELD(file_options, bitext_format),
    FIELD(file_options, keep_going),
    FIELD(file_options, encoding),
    FIELD(file_options, source_language),
    FIELD(file_options, target_language),
    FIELD(file_options, columns),
};

static jfieldID batch_values, batch_offsets, call_values, call_labels;
static jmethodID call_report;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
  (void)reserved;
  JNIEnv *env;
  jclass batch_class, call_class;
  bool found = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) == JNI_OK &&
               (batch_class = (*env)->FindClass(env, "bli/Batch")) &&
               (batch_values = (*env)->GetFieldID(env, batch_class, "values", "Ljava/lang/Object;")) &&
               (batch_offsets = (*env)->GetFieldID(env, batch_class, "offsets", "[J")) &&
               (call_class = (*env)->FindClass(env, "bli/Call")) &&
               (call_values = (*env)->GetFieldID(env, call_class, "optionValues", "[J")) &&
               (call_labels = (*env)->GetFieldID(env, call_class, "labels", "[B")) &&
               (call_report = (*env)->GetMethodID(env, call_class, "report", "(IJJ)Z"));
  return found ? JNI_VERSION_10 : JNI_ERR;
}

JNIEXPORT jstring JNICALL Java_bli_Native_optionName(JNIEnv *env, jclass owner, jint index) {
  (void)owner;
  return (size_t)index < COUNT(FIELDS) ? (*env)->NewStringUTF(env, FIELDS[index].name) : NULL;
}

/* An exception cancels the call, and waits in the frame until libbli has returned. */
static int32_t report(void *user_data, bli_stage stage, uint64_t done, uint64_t total) {
  frame *f = user_data;
  JNIEnv *env = f->env;
  if (f->thrown) return 1;
  jboolean stop = (*env)->CallBooleanMethod(env, f->java_call, call_report, (jint)stage, (jlong)done, (jlong)total);
  if (!(*env)->ExceptionCheck(env)) return stop;
  f->thrown = (*env)->ExceptionOccurred(env);
  (*env)->ExceptionClear(env);
  return 1;
}

void begin(frame *f, JNIEnv *env, jobject java_call) {
  *f = (frame){.env = env,
               .java_call = java_call,
               .options.struct_size = sizeof f->options,
               .model_options.struct_size = sizeof f->model_options,
               .file_options.struct_size = sizeof f->file_options,
               .call = {.struct_size = sizeof f->call, .progress = report, .user_data = f}};
  if (!java_call) return;
  jlong values[COUNT(FIELDS)];
  (*env)->GetLongArrayRegion(env, (*env)->GetObjectField(env, java_call, call_values), 0, COUNT(FIELDS), values);
  const char *labels = input(f, (*env)->GetObjectField(env, java_call, call_labels), 1);
  for (size_t i = 0; labels && i < COUNT(FIELDS); i++) {
    if (FIELDS[i].is_label) values[i] = (jlong)&labels[values[i]];
    memcpy((char *)f + FIELDS[i].offset, &values[i], FIELDS[i].size);
  }
}

size_t length(frame *f, jarray array) { return (size_t)(*f->env)->GetArrayLength(f->env, array); }

static void transfer(frame *f, const struct array_copy *copy) {
  JNIEnv *env = f->env;
  void *elements = (*env)->GetPrimitiveArrayCritical(env, copy->array, NULL);
  if (!elements) {
    (*env)->ExceptionClear(env);
    f->out_of_memory = true;
    return;
  }
  memcpy(copy->is_output ? elements : copy->data, copy->is_output ? copy->data : elements, copy->size);
  (*env)->ReleasePrimitiveArrayCritical(env, copy->array, elements, copy->is_output ? 0 : JNI_ABORT);
}

static void *add_copy(frame *f, jarray array, size_t value_size, bool is_output) {
  size_t size = length(f, array) * value_size;
  void *data = f->copy_count < COUNT(f->copies) ? calloc(size + 1, 1) : NULL;
  if (!data) {
    f->out_of_memory = true;
    return NULL;
  }
  struct array_copy *copy = &f->copies[f->copy_count++];
  *copy = (struct array_copy){array, data, size, is_output};
  if (!is_output) transfer(f, copy);
  return data;
}

const void *input(frame *f, jarray array, size_t value_size) { return add_copy(f, array, value_size, false); }

void *output(frame *f, jarray array, size_t value_size) { return add_copy(f, array, value_size, true); }

batch input_batch(frame *f, jobject java_batch, size_t value_size) {
  jarray values = (*f->env)->GetObjectField(f->env, java_batch, batch_values);
  jarray offsets = (*f->env)->GetObjectField(f->env, java_batch, batch_offsets);
  return (batch){input(f, values, value_size), input(f, offsets, sizeof(size_t)), length(f, offsets) - 1};
}

bool succeeded(JNIEnv *env, bli_status status, const char *message) {
  if (status == BLI_OK) return true;
  jclass type = (*env)->FindClass(env, "bli/BliException");
  jmethodID constructor = type ? (*env)->GetMethodID(env, type, "<init>", "(ILjava/nio/ByteBuffer;)V") : NULL;
  jobject utf8 = constructor ? (*env)->NewDirectByteBuffer(env, (void *)message, (jlong)strlen(message)) : NULL;
  jthrowable exception = utf8 ? (*env)->NewObject(env, type, constructor, status, utf8) : NULL;
  if (exception) (*env)->Throw(env, exception);
  return false;
}

bool finish(frame *f, bli_status status) {
  for (size_t i = 0; i < f->copy_count; i++) {
    if (status == BLI_OK && f->copies[i].is_output) transfer(f, &f->copies[i]);
    free(f->copies[i].data);
  }
  if (f->thrown) {
    (*f->env)->Throw(f->env, f->thrown);
  } else if (f->out_of_memory) {
    succeeded(f->env, BLI_ERROR_OUT_OF_MEMORY, "no memory for a copy of the batch");
  } else {
    succeeded(f->env, status, bli_error_message(f->error));
  }
  bli_error_free(f->error);
  return !(*f->env)->ExceptionCheck(f->env);
}

jobjectArray buffers(JNIEnv *env, const view *views, size_t count) {
  jclass type = (*env)->FindClass(env, "java/nio/ByteBuffer");
  jobjectArray all = type ? (*env)->NewObjectArray(env, (jsize)count, type, NULL) : NULL;
  for (size_t i = 0; all && i < count; i++) {
    if (!succeeded(env, views[i].size > INT32_MAX ? BLI_ERROR_LIMIT : BLI_OK, "a result is over 2 GiB")) return NULL;
    jobject buffer = (*env)->NewDirectByteBuffer(env, views[i].size ? (void *)views[i].data : "", (jlong)views[i].size);
    if (!buffer) return NULL;
    (*env)->SetObjectArrayElement(env, all, (jsize)i, buffer);
  }
  return all;
}
