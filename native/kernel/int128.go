package kernel

import "math/bits"

// Int128 is a two's-complement integer in Arrow's layout.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Widen returns x as an Int128.
func Widen(x int64) Int128 { return Int128{Lo: uint64(x), Hi: x >> 63} }

// IsInt64 reports whether x equals int64(x.Lo).
func (x Int128) IsInt64() bool { return x.Hi == int64(x.Lo)>>63 }

// Add returns x + y, wrapping around.
func (x Int128) Add(y Int128) Int128 {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	hi, _ := bits.Add64(uint64(x.Hi), uint64(y.Hi), carry)
	return Int128{Lo: lo, Hi: int64(hi)}
}

// Sub returns x - y, wrapping around.
func (x Int128) Sub(y Int128) Int128 {
	lo, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	hi, _ := bits.Sub64(uint64(x.Hi), uint64(y.Hi), borrow)
	return Int128{Lo: lo, Hi: int64(hi)}
}

// Neg returns -x.
func (x Int128) Neg() Int128 { return Int128{}.Sub(x) }

// Less reports whether x < y.
func (x Int128) Less(y Int128) bool { return x.Hi < y.Hi || x.Hi == y.Hi && x.Lo < y.Lo }

// WidenAll sets dst[i] = src[i]. It runs backwards, so both may start at the same address.
func WidenAll(dst []Int128, src []int64) {
	dst = dst[:len(src)]
	for i := len(src) - 1; i >= 0; i-- {
		dst[i] = Widen(src[i])
	}
}

// BigEndian128 reads a two's-complement integer, and keeps its low 128 bits.
func BigEndian128(bytes []byte) (value Int128) {
	if len(bytes) > 0 {
		value = Widen(int64(int8(bytes[0])) >> 7)
	}
	for _, b := range bytes {
		value = Int128{Lo: value.Lo<<8 | uint64(b), Hi: value.Hi<<8 | int64(value.Lo>>56)}
	}
	return value
}
