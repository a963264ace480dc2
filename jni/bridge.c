#include "bridge.h"

#include <signal.h>
#include <stdint.h>

static JavaVM *jvm;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
  jvm = vm;
  return JNI_VERSION_10;
}

JNIEnv *bridge_env(void) {
  JNIEnv *env;
  return (*jvm)->GetEnv(jvm, (void **)&env, JNI_VERSION_10) == JNI_OK ? env : NULL;
}

jobject bridge_retain(JNIEnv *env, jobject object) { return (*env)->NewGlobalRef(env, object); }

void bridge_release(JNIEnv *env, jobject object) { (*env)->DeleteGlobalRef(env, object); }

// One native call can last for a whole task, so each function deletes the local references it makes.

jmethodID bridge_method(JNIEnv *env, jobject target, const char *name, const char *signature) {
  jclass class = (*env)->GetObjectClass(env, target);
  jmethodID method = (*env)->GetMethodID(env, class, name, signature);
  (*env)->ExceptionClear(env);
  (*env)->DeleteLocalRef(env, class);
  return method;
}

bridge_result bridge_call(JNIEnv *env, jobject target, jmethodID method, int count, jlong a, jlong b,
                          jlong c, void *bytes, jlong length) {
  bridge_result result = {0, NULL};
  jvalue arguments[4] = {{.j = a}, {.j = b}, {.j = c}};
  jobject buffer = NULL;
  if (length >= 0) {
    arguments[count].l = buffer = (*env)->NewDirectByteBuffer(env, bytes, length);
  }
  if (!(*env)->ExceptionCheck(env)) {
    result.value = (*env)->CallLongMethodA(env, target, method, arguments);
  }
  if ((*env)->ExceptionCheck(env)) {
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    result.thrown = (*env)->NewGlobalRef(env, thrown);
    (*env)->DeleteLocalRef(env, thrown);
  }
  if (buffer != NULL) {
    (*env)->DeleteLocalRef(env, buffer);
  }
  return result;
}

jsize bridge_array_length(JNIEnv *env, jbyteArray array) { return (*env)->GetArrayLength(env, array); }

void bridge_array_copy(JNIEnv *env, jbyteArray array, void *into, jsize length) {
  (*env)->GetByteArrayRegion(env, array, 0, length, into);
}

void bridge_rethrow(JNIEnv *env, jobject thrown) { (*env)->Throw(env, thrown); }

void bridge_throw(JNIEnv *env, jclass engine, void *description, jlong length, jobject cause) {
  jmethodID fault = (*env)->GetStaticMethodID(
      env, engine, "fault", "(Ljava/nio/ByteBuffer;Ljava/lang/Throwable;)Ljava/lang/Throwable;");
  jobject buffer = fault == NULL ? NULL : (*env)->NewDirectByteBuffer(env, description, length);
  if (buffer == NULL) {
    return;  // The JVM's own error is pending.
  }
  jobject thrown = (*env)->CallStaticObjectMethod(env, engine, fault, buffer, cause);
  if (!(*env)->ExceptionCheck(env)) {
    (*env)->Throw(env, thrown);
  }
}

// The layout of Arrow's C Data Interface.
struct arrow_array {
  int64_t length, null_count, offset, n_buffers, n_children;
  void *buffers, *children, *dictionary;
  void (*release)(struct arrow_array *);
  void *private_data;
};

static void mark_released(struct arrow_array *array) { array->release = NULL; }

void bridge_borrow_array(jlong address) { ((struct arrow_array *)address)->release = mark_released; }

void bridge_fix_signal_handlers(void) {
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
        action.sa_handler != SIG_IGN && !(action.sa_flags & SA_ONSTACK)) {
      action.sa_flags |= SA_ONSTACK;
      sigaction(number, &action, NULL);
    }
  }
}
