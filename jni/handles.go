package main

import (
	"sync"

	"github.com/gluten-go/gluten-go/native/fault"
)

// handles numbers Go objects for Java. Unlike a cgo.Handle, a number may be looked up after its removal,
// which cancellation and spill requests from other threads need.
type handles[T any] struct {
	mu      sync.Mutex
	last    int64
	objects map[int64]T
}

func (h *handles[T]) add(object T) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.objects == nil {
		h.objects = map[int64]T{}
	}
	h.last++
	h.objects[h.last] = object
	return h.last
}

func (h *handles[T]) find(handle int64) (object T, open bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	object, open = h.objects[handle]
	return object, open
}

func (h *handles[T]) get(handle int64) T {
	object, open := h.find(handle)
	if !open {
		fault.Raisef("the %T with handle %d is closed", object, handle)
	}
	return object
}

func (h *handles[T]) remove(handle int64) T {
	object := h.get(handle)
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.objects, handle)
	return object
}

func (h *handles[T]) len() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.objects)
}
