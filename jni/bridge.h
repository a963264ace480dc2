// The JNI calls that Go cannot make itself, since they go through function pointers.

#include <jni.h>

// What an upcall gave: a value, or a global reference to what it threw.
typedef struct {
  jlong value;
  jobject thrown;
} bridge_result;

// The JNIEnv of the calling thread, or NULL if the JVM does not know the thread.
JNIEnv *bridge_env(void);

jobject bridge_retain(JNIEnv *env, jobject object);
void bridge_release(JNIEnv *env, jobject object);
jmethodID bridge_method(JNIEnv *env, jobject target, const char *name, const char *signature);

// Calls a method that returns long. It takes the first count of a, b and c, and then, if length is
// not negative, a direct ByteBuffer over bytes.
bridge_result bridge_call(JNIEnv *env, jobject target, jmethodID method, int count, jlong a, jlong b,
                          jlong c, void *bytes, jlong length);

jsize bridge_array_length(JNIEnv *env, jbyteArray array);
void bridge_array_copy(JNIEnv *env, jbyteArray array, void *into, jsize length);

void bridge_rethrow(JNIEnv *env, jobject thrown);

// Throws what engine.fault(description, cause) returns.
void bridge_throw(JNIEnv *env, jclass engine, void *description, jlong length, jobject cause);

// Gives an ArrowArray that Java wrote, and still owns, a release callback that frees nothing.
void bridge_borrow_array(jlong address);

// Go's runtime aborts if a signal handler runs on a goroutine's stack, so every handler in the
// process needs SA_ONSTACK, also those that profilers install later.
void bridge_fix_signal_handlers(void);
