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
#include "fields.inc"
};

static jfieldID batch_values, batch_offsets, call_values, call_labels, call_wants_report, call_report_address;
static jmethodID call_tell;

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
               (call_wants_report = (*env)->GetFieldID(env, call_class, "wantsReport", "Z")) &&
               (call_report_address = (*env)->GetFieldID(env, call_class, "reportAddress", "J")) &&
               (call_tell = (*env)->GetMethodID(env, call_class, "tell", "(IJJD)Z"));
  return found ? JNI_VERSION_10 : JNI_ERR;
}

JNIEXPORT jstring JNICALL Java_bli_Native_optionName(JNIEnv *env, jclass owner, jint index) {
  (void)owner;
  return (size_t)index < COUNT(FIELDS) ? (*env)->NewStringUTF(env, FIELDS[index].name) : NULL;
}

bool hold_exception(frame *f) {
  if (!(*f->env)->ExceptionCheck(f->env)) return false;
  f->thrown = (*f->env)->ExceptionOccurred(f->env);
  (*f->env)->ExceptionClear(f->env);
  return true;
}

static int32_t tell(void *user_data, bli_stage stage, uint64_t done, uint64_t total, double fraction) {
  frame *f = user_data;
  JNIEnv *env = f->env;
  if (f->thrown) return 1;
  jboolean stop =
      (*env)->CallBooleanMethod(env, f->java_call, call_tell, (jint)stage, (jlong)done, (jlong)total, fraction);
  return hold_exception(f) || stop;
}

void begin(frame *f, JNIEnv *env, jobject java_call) {
  *f = (frame){.env = env,
               .java_call = java_call,
               .options.struct_size = sizeof f->options,
               .model_options.struct_size = sizeof f->model_options,
               .file_options.struct_size = sizeof f->file_options,
               .call = {.struct_size = sizeof f->call, .overall_progress = tell, .user_data = f}};
  if (!java_call) return;
  if ((*env)->GetBooleanField(env, java_call, call_wants_report)) f->call.report = &f->report;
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
  if (f->report) (*f->env)->SetLongField(f->env, f->java_call, call_report_address, (jlong)f->report);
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
