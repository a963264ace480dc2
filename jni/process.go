package main

// #include "bridge.h"
import "C"

import (
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"sync"
	"syscall"

	"github.com/gluten-go/gluten-go/native/fault"
)

// heapFloor is how much garbage Go's heap may gather at least. A tiny heap would collect constantly.
const heapFloor = 32 << 20

var process struct {
	sync.Mutex
	ballast []byte // never touched, so never resident
	profile *os.File
}

func startProcess(crashLog, cpuProfile string) {
	process.Lock()
	defer process.Unlock()
	process.ballast = make([]byte, heapFloor)
	// Without this, a write by Go to a closed stdout or stderr would kill the JVM.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	log, err := os.OpenFile(crashLog, os.O_WRONLY|os.O_APPEND, 0)
	fault.Check(err)
	fault.Check(debug.SetCrashOutput(log, debug.CrashOptions{}))
	fault.Check(log.Close())

	if cpuProfile != "" {
		process.profile, err = os.Create(cpuProfile)
		fault.Check(err)
		fault.Check(pprof.StartCPUProfile(process.profile))
	}
}

func finishProfile() {
	process.Lock()
	defer process.Unlock()
	pprof.StopCPUProfile()
	fault.Check(process.profile.Close())
}

func prepareForTask(runningTasks int) {
	process.Lock()
	defer process.Unlock()
	C.bridge_fix_signal_handlers()
	// The extra one lets the watcher in without preempting a task.
	if runtime.GOMAXPROCS(0) <= runningTasks {
		runtime.GOMAXPROCS(runningTasks + 1)
	}
}
