package memory

const (
	firstChunkSize   = 512
	largestChunkSize = 1 << 20
)

// An Arena hands out bytes that never move, such as the bodies of strings.
type Arena struct {
	account *Account
	chunks  [][]byte
	rest    []byte
	total   int
}

// NewArena returns an empty arena that allocates from account.
func NewArena(account *Account) Arena { return Arena{account: account} }

// Allocate returns n uninitialized, unaligned bytes. The Slack after them may be read, and may be
// overwritten until the next call.
func (a *Arena) Allocate(n int) []byte {
	if n > len(a.rest) {
		a.addChunk(max(n, min(max(a.total, firstChunkSize), largestChunkSize)))
	}
	bytes := a.rest[:n]
	a.rest = a.rest[n:]
	return bytes
}

func (a *Arena) addChunk(size int) {
	a.rest = Make[byte](a.account, size)
	a.chunks = append(a.chunks, a.rest)
	a.total += size
}

// Reset invalidates all bytes handed out. It keeps the last chunk unless that is outsize, so that steady use
// allocates nothing.
func (a *Arena) Reset() {
	if len(a.chunks) == 0 {
		return
	}
	last := len(a.chunks) - 1
	for _, chunk := range a.chunks[:last] {
		Free(a.account, chunk)
	}
	if a.rest = Trim(a.account, a.chunks[last]); a.rest == nil {
		*a = NewArena(a.account)
		return
	}
	a.chunks = append(a.chunks[:0], a.rest)
	a.total = 2 * len(a.rest)
	scramble(a.rest)
}
