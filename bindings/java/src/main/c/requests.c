/* The methods of bli.Native for requests on files, reports, devices and the host's own files. */
#include <stdlib.h>

#include "natives.h"

/* Java has put a NUL after each path. The caller frees the array. */
static const char **c_paths(frame *f, batch paths) {
  const char **pointers = f->out_of_memory ? NULL : calloc(paths.count + 1, sizeof *pointers);
  f->out_of_memory = !pointers;
  for (size_t i = 0; pointers && i < paths.count; i++) pointers[i] = (const char *)paths.values + paths.offsets[i];
  return pointers;
}

NATIVE(void, run, jlong model, jint request, jobject inputs, jbyteArray output, jobject call) {
  BEGIN(call);
  batch given = input_batch(&f, inputs, 1);
  const char *path = input(&f, output, 1), **paths = c_paths(&f, given);
  RUN(f, bli_run(HANDLE(model), (bli_request)request, paths, given.count, path, &f.options, &f.call, &f.error));
  free(paths);
}

NATIVE(jlong, runForLexicon, jlong model, jint request, jobject inputs, jobject call) {
  BEGIN(call);
  batch given = input_batch(&f, inputs, 1);
  const char **paths = c_paths(&f, given);
  bli_lexicon *out = NULL;
  bool is_done = RUN(f, bli_run_for_lexicon(HANDLE(model), (bli_request)request, paths, given.count, &f.options, &f.call,
                                            &out, &f.error));
  free(paths);
  if (is_done) return (jlong)out;
  bli_lexicon_free(out);
  return 0;
}

NATIVE(jobjectArray, report, jlong report, jdoubleArray seconds) {
  BEGIN(NULL);
  const char *summary = "", *device = "", *names, *notes;
  double *whole = output(&f, seconds, sizeof(double));
  if (!RUN(f, bli_report_describe(HANDLE(report), &summary, &device, whole))) return NULL;
  size_t counts, note_count, stage_count;
  const size_t *name_offsets, *note_offsets;
  const double *values, *times;
  const uint32_t *kinds, *stages;
  bli_status status = bli_report_counts(HANDLE(report), &counts, &names, &name_offsets, &values);
  if (status == BLI_OK) status = bli_report_notes(HANDLE(report), &note_count, &notes, &note_offsets, &kinds);
  if (status == BLI_OK) status = bli_report_times(HANDLE(report), &stage_count, &stages, &times);
  if (!succeeded(env, status, "")) return NULL;
  return BUFFERS(STRING(summary), STRING(device), LISTS(names, name_offsets, counts), VIEW(values, counts),
                 LISTS(notes, note_offsets, note_count), VIEW(kinds, note_count), VIEW(stages, stage_count),
                 VIEW(times, stage_count));
}

NATIVE(jboolean, buildHas, jbyteArray name) {
  BEGIN(NULL);
  uint32_t answer = 0;
  const char *bytes = input(&f, name, 1);
  RUN(f, bli_build_has(bytes, &answer));
  return answer != 0;
}

NATIVE(jlong, listDevices, jlongArray count) {
  BEGIN(NULL);
  size_t *written = output(&f, count, sizeof(size_t));
  RETURN_NEW(bli_devices, bli_devices_list(written, &out, &f.error));
}

NATIVE(jobjectArray, device, jlong devices, jint item, jintArray kind_and_index, jlongArray memory) {
  BEGIN(NULL);
  uint32_t *numbers = output(&f, kind_and_index, sizeof(jint));
  uint64_t *bytes = output(&f, memory, sizeof(jlong));
  const char *name = "", *problem = "";
  bool found = RUN(f, bli_devices_get(HANDLE(devices), (size_t)item, numbers, numbers + 1, bytes, &name, &problem));
  return found ? BUFFERS(STRING(name), STRING(problem)) : NULL;
}

NATIVE(jlong, newLineReader, jbyteArray name, jlong start, jlong end, jobject call) {
  BEGIN(call);
  const char *bytes = input(&f, name, 1);
  RETURN_NEW(bli_line_reader, bli_line_reader_new(bytes, length(&f, name), (uint64_t)start, (uint64_t)end,
                                                  &f.file_options, &out, &f.error));
}

typedef struct {
  frame *f;
  jobject reader;
  jmethodID fill;
} java_source;

static int64_t read_from_java(void *user_data, uint64_t offset, uint8_t *buffer, size_t size) {
  java_source *source = user_data;
  JNIEnv *env = source->f->env;
  if (source->f->thrown) return -1;
  jobject view = (*env)->NewDirectByteBuffer(env, buffer, (jlong)size);
  jint count = view ? (*env)->CallIntMethod(env, source->reader, source->fill, (jlong)offset, view) : -1;
  if (hold_exception(source->f)) count = -1;
  if (view) (*env)->DeleteLocalRef(env, view);
  return count;
}

NATIVE(jlong, nextLines, jlong address, jobject reader) {
  BEGIN(NULL);
  jclass type = (*env)->GetObjectClass(env, reader);
  java_source source = {&f, reader, (*env)->GetMethodID(env, type, "fill", "(JLjava/nio/ByteBuffer;)I")};
  if (!source.fill) return 0;
  RETURN_NEW(bli_text, bli_line_reader_next(HANDLE(address), read_from_java, &source, &out, &f.error));
}
