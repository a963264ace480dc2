package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/gluten-go/gluten-go/native/fault"
)

// maxBufferBytes keeps a direct ByteBuffer within what an int can measure.
const maxBufferBytes = 1 << 30

var errForeignThread = errors.New("the engine called Java from a thread that Java did not start")

// An object is a global reference to a Java object.
type object struct{ reference C.jobject }

func retain(env *C.JNIEnv, local C.jobject) object { return object{C.bridge_retain(env, local)} }

func currentEnv() *C.JNIEnv {
	env := C.bridge_env()
	if env == nil {
		fault.Raise(errForeignThread)
	}
	return env
}

func (o object) clone() object { return retain(currentEnv(), o.reference) }

func (o object) release() { C.bridge_release(currentEnv(), o.reference) }

// A method takes up to three longs, then perhaps a ByteBuffer, and returns a long.
type method struct {
	target object
	id     C.jmethodID
}

func (o object) method(name string, longs int) method {
	return o.lookUp(name, strings.Repeat("J", longs))
}

func (o object) bufferMethod(name string, longs int) method {
	return o.lookUp(name, strings.Repeat("J", longs)+"Ljava/nio/ByteBuffer;")
}

func (o object) lookUp(name, parameters string) method {
	cString := func(s string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(s + "\x00"))) }
	id := C.bridge_method(currentEnv(), o.reference, cString(name), cString("("+parameters+")J"))
	if id == nil {
		fault.Raisef("the jar has no method %s(%s), so it does not match the native library", name, parameters)
	}
	return method{o, id}
}

// call raises what the method throws.
func (m method) call(longs ...int64) int64 {
	value, err := m.try(longs...)
	fault.Check(err)
	return value
}

func (m method) try(longs ...int64) (int64, error) { return m.invoke(longs, nil, -1) }

// tryWith lends the method up to maxBufferBytes of buffer.
func (m method) tryWith(buffer []byte, longs ...int64) (int64, error) {
	if len(buffer) == 0 {
		buffer = make([]byte, 0, 1)
	}
	return m.invoke(longs, unsafe.Pointer(unsafe.SliceData(buffer)), min(len(buffer), maxBufferBytes))
}

func (m method) invoke(longs []int64, bytes unsafe.Pointer, length int) (int64, error) {
	var padded [3]int64
	copy(padded[:], longs)
	result := C.bridge_call(currentEnv(), m.target.reference, m.id, C.int(len(longs)),
		C.jlong(padded[0]), C.jlong(padded[1]), C.jlong(padded[2]), bytes, C.jlong(length))
	if result.thrown != 0 {
		return 0, newThrowable(object{result.thrown})
	}
	return int64(result.value), nil
}

// A throwable is a Java exception on its way through the engine. It may never arrive, as when a filter
// drops the row that failed, so Go's collector decides when Java can let go of it.
type throwable struct {
	object
	_ *byte // Keeps it out of the tiny allocator, whose objects are freed in groups.
}

func (*throwable) Error() string { return "a Java exception" }

// throwablesPerCollection bounds the Java heap that dropped exceptions hold while Go allocates little.
const throwablesPerCollection = 4096

var throwables struct {
	sync.Mutex
	made    int
	dropped []object
}

func newThrowable(thrown object) error {
	t := &throwable{object: thrown}
	runtime.AddCleanup(t, func(thrown object) {
		throwables.Lock()
		defer throwables.Unlock()
		throwables.dropped = append(throwables.dropped, thrown)
	}, thrown)

	throwables.Lock()
	throwables.made++
	collect := throwables.made%throwablesPerCollection == 0
	throwables.Unlock()
	if collect {
		releaseDroppedThrowables()
		runtime.GC()
	}
	return t
}

func releaseDroppedThrowables() {
	throwables.Lock()
	dropped := throwables.dropped
	throwables.dropped = nil
	throwables.Unlock()
	for _, thrown := range dropped {
		thrown.release()
	}
}

// guard runs the body of a native method, and throws what it raises.
func guard(env *C.JNIEnv, engine C.jclass, body func()) {
	err := fault.Catch(body)
	if err == nil {
		return
	}
	var cause C.jobject
	thrown, fromJava := errors.AsType[*throwable](err)
	if fromJava {
		cause = thrown.reference
	}
	defer runtime.KeepAlive(thrown)

	var description []byte
	if coded, ok := errors.AsType[*fault.Error](err); ok {
		description = fmt.Appendf(nil, "%s\x00%s\x00%v", coded.Code, coded.Subject, cmp.Or(coded.Cause, err))
	} else if fromJava {
		C.bridge_rethrow(env, cause)
		return
	} else {
		description = fmt.Appendf(nil, "\x00\x00%v", err)
	}
	C.bridge_throw(env, engine, unsafe.Pointer(&description[0]), C.jlong(len(description)), cause)
}

func bytesOf(env *C.JNIEnv, array C.jbyteArray) []byte {
	bytes := make([]byte, C.bridge_array_length(env, array))
	if len(bytes) > 0 {
		C.bridge_array_copy(env, array, unsafe.Pointer(&bytes[0]), C.jsize(len(bytes)))
	}
	return bytes
}

func millis(n C.jlong) time.Duration { return time.Duration(n) * time.Millisecond }
