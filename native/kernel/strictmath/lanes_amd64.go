//go:build goexperiment.simd

package strictmath

import (
	"simd/archsimd"

	"github.com/gluten-go/gluten-go/native/kernel"
)

type lanes = archsimd.Float64x4

func all(x float64) lanes { return archsimd.BroadcastFloat64x4(x) }

func allBits(bits int64) archsimd.Int64x4 { return archsimd.BroadcastInt64x4(bits) }

func steps(coefficient, x, rest lanes) lanes { return coefficient.Add(x.Mul(rest)) }

func expVector(dst, src []float64) (i int) {
	if kernel.Active() == kernel.Portable {
		return 0
	}
	p1, p2, p3, p4, p5 := all(exp1), all(exp2), all(exp3), all(exp4), all(exp5)
	half, one, two, inverse, ln2A, ln2B := all(0.5), all(1), all(2), all(inverseLn2), all(ln2High), all(ln2Low)
	least, reduced, most, rare := all(0x1p-28), allBits((halfLn2Rank+1)<<32).AsFloat64x4(), all(700), all(nan)
	// Adding this leaves a whole number in the last bits.
	toBits, signBit, toExponent := all(0x3p51), allBits(-1<<63), allBits(52)
	for ; i+4 <= len(src); i += 4 {
		x := archsimd.LoadFloat64x4Slice(src[i:])
		sign := x.AsInt64x4().And(signBit)
		magnitude := x.AsInt64x4().Xor(sign).AsFloat64x4()
		k := steps(half.AsInt64x4().Or(sign).AsFloat64x4(), inverse, x).Trunc().Masked(magnitude.GreaterEqual(reduced))
		high, low := x.Sub(k.Mul(ln2A)), k.Mul(ln2B)
		r := high.Sub(low)
		z := r.Mul(r)
		c := r.Sub(z.Mul(steps(p1, z, steps(p2, z, steps(p3, z, steps(p4, z, p5))))))
		y := one.Sub(low.Sub(r.Mul(c).Div(two.Sub(c))).Sub(high))
		y = y.AsInt64x4().Add(k.Add(toBits).AsInt64x4().ShiftLeft(toExponent)).AsFloat64x4()
		y.Merge(rare, magnitude.GreaterEqual(least).And(magnitude.Less(most))).StoreSlice(dst[i:])
	}
	archsimd.ClearAVXUpperBits()
	return i
}

func logVector(dst, src []float64) (i int) {
	if kernel.Active() == kernel.Portable {
		return 0
	}
	l1, l2, l3, l4, l5, l6, l7 := all(log1), all(log2), all(log3), all(log4), all(log5), all(log6), all(log7)
	half, one, two, ln2A, ln2B := all(0.5), all(1), all(2), all(ln2High), all(ln2Low)
	least, most, rare := all(leastNormal), all(0x1p1023), all(nan)
	fractionBits, exponentBits, toLastBits := allBits(1<<52-1), allBits(-1<<52), allBits(52).AsUint64x4()
	toRoot, wholeBase, wholeBias := allBits(belowRoot<<32), all(0x1p52).AsInt64x4(), all(0x1p52+exponentBias)
	nearLow, nearHigh := allBits(1<<32-1), allBits((1<<20-2)<<32)
	farLow, farHigh := allBits(firstFar<<32-1), allBits((lastFar+1)<<32)
	for ; i+4 <= len(src); i += 4 {
		x := archsimd.LoadFloat64x4Slice(src[i:])
		bits := x.AsInt64x4()
		fraction, exponent := bits.And(fractionBits), bits.Add(toRoot).And(exponentBits)
		f := bits.Sub(exponent).Add(one.AsInt64x4()).AsFloat64x4().Sub(one)
		k := exponent.AsUint64x4().ShiftRight(toLastBits).AsInt64x4().Or(wholeBase).AsFloat64x4().Sub(wholeBias)
		s := f.Div(two.Add(f))
		z := s.Mul(s)
		w := z.Mul(z)
		r := z.Mul(steps(l1, w, steps(l3, w, steps(l5, w, l7)))).Add(w.Mul(steps(l2, w, steps(l4, w, l6))))
		halfSquare, low := half.Mul(f).Mul(f), k.Mul(ln2B)
		shortfall := halfSquare.Sub(steps(low, s, halfSquare.Add(r))).
			Merge(s.Mul(f.Sub(r)).Sub(low), fraction.Greater(farLow).And(farHigh.Greater(fraction)))
		isUsual := x.GreaterEqual(least).And(x.Less(most)).And(fraction.Greater(nearLow)).And(nearHigh.Greater(fraction))
		k.Mul(ln2A).Sub(shortfall.Sub(f)).Merge(rare, isUsual).StoreSlice(dst[i:])
	}
	archsimd.ClearAVXUpperBits()
	return i
}
