// Command jni is libgluten-go.so. It owns all cgo: the native methods of io.glutengo.runtime.Engine, and the
// calls back into Java that make a host.Host. It may import any engine package.
//
// Java holds Go objects as integer handles. Go holds Java objects as global references, and never keeps a
// JNIEnv, since any thread may make the next call.
package main

// #include "bridge.h"
import "C"

import (
	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
)

func main() {}

var (
	tasks     handles[*task]
	pipelines handles[*pipeline]
)

//export Java_io_glutengo_runtime_Engine_start
func Java_io_glutengo_runtime_Engine_start(env *C.JNIEnv, engine C.jclass, crashLog, cpuProfile C.jbyteArray) {
	guard(env, engine, func() { startProcess(string(bytesOf(env, crashLog)), string(bytesOf(env, cpuProfile))) })
}

//export Java_io_glutengo_runtime_Engine_finishProfile
func Java_io_glutengo_runtime_Engine_finishProfile(env *C.JNIEnv, engine C.jclass) {
	guard(env, engine, finishProfile)
}

//export Java_io_glutengo_runtime_Engine_releaseIdle
func Java_io_glutengo_runtime_Engine_releaseIdle(env *C.JNIEnv, engine C.jclass, keep C.jlong) (idle C.jlong) {
	guard(env, engine, func() { idle = C.jlong(memory.ReleaseIdle(max(int64(keep)-heapFloor, 0))) })
	return idle
}

//export Java_io_glutengo_runtime_Engine_evictShared
func Java_io_glutengo_runtime_Engine_evictShared(env *C.JNIEnv, engine C.jclass, idleMillis C.jlong) (freed C.jlong) {
	guard(env, engine, func() { freed = C.jlong(sharedValues.EvictIdle(millis(idleMillis))) })
	return freed
}

//export Java_io_glutengo_runtime_Engine_openTask
func Java_io_glutengo_runtime_Engine_openTask(env *C.JNIEnv, engine C.jclass, execution, storage C.jobject) (handle C.jlong) {
	guard(env, engine, func() {
		handle = C.jlong(tasks.add(newTask(retain(env, execution), retain(env, storage))))
		prepareForTask(tasks.len())
	})
	return handle
}

//export Java_io_glutengo_runtime_Engine_spill
func Java_io_glutengo_runtime_Engine_spill(env *C.JNIEnv, engine C.jclass, handle, wanted C.jlong) (freed C.jlong) {
	guard(env, engine, func() {
		if t, open := tasks.find(int64(handle)); open {
			freed = C.jlong(t.spill(int64(wanted)))
		}
	})
	return freed
}

//export Java_io_glutengo_runtime_Engine_closeTask
func Java_io_glutengo_runtime_Engine_closeTask(env *C.JNIEnv, engine C.jclass, handle C.jlong) {
	guard(env, engine, func() { tasks.remove(int64(handle)).close() })
}

//export Java_io_glutengo_runtime_Engine_newPipeline
func Java_io_glutengo_runtime_Engine_newPipeline(env *C.JNIEnv, engine C.jclass, task C.jlong, upcalls C.jobject) (handle C.jlong) {
	guard(env, engine, func() {
		handle = C.jlong(pipelines.add(newPipeline(tasks.get(int64(task)), retain(env, upcalls))))
	})
	return handle
}

//export Java_io_glutengo_runtime_Engine_openPlan
func Java_io_glutengo_runtime_Engine_openPlan(env *C.JNIEnv, engine C.jclass, handle C.jlong, plan C.jbyteArray,
	partition, batchRows C.jint, spillThreshold C.jlong, vectorLevel C.jint, dumpDirectory C.jbyteArray,
) {
	guard(env, engine, func() {
		pipelines.get(int64(handle)).open(bytesOf(env, plan), exec.Settings{
			Partition: int(partition), BatchRows: int(batchRows),
			SpillThreshold: int64(spillThreshold), VectorLevel: kernel.Level(vectorLevel),
		}, string(bytesOf(env, dumpDirectory)))
	})
}

//export Java_io_glutengo_runtime_Engine_next
func Java_io_glutengo_runtime_Engine_next(env *C.JNIEnv, engine C.jclass, handle C.jlong) (array C.jlong) {
	guard(env, engine, func() { array = C.jlong(pipelines.get(int64(handle)).next()) })
	return array
}

//export Java_io_glutengo_runtime_Engine_reallocate
func Java_io_glutengo_runtime_Engine_reallocate(env *C.JNIEnv, engine C.jclass, handle, address, size C.jlong) (moved C.jlong) {
	guard(env, engine, func() {
		moved = C.jlong(pipelines.get(int64(handle)).host.buffers.reallocate(int64(address), int(size)))
	})
	return moved
}

//export Java_io_glutengo_runtime_Engine_cancel
func Java_io_glutengo_runtime_Engine_cancel(env *C.JNIEnv, engine C.jclass, handle C.jlong) {
	guard(env, engine, func() {
		if p, open := pipelines.find(int64(handle)); open {
			p.state.Cancel()
		}
	})
}

//export Java_io_glutengo_runtime_Engine_closePipeline
func Java_io_glutengo_runtime_Engine_closePipeline(env *C.JNIEnv, engine C.jclass, handle C.jlong) {
	guard(env, engine, func() { pipelines.remove(int64(handle)).close() })
}
