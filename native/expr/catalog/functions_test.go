package catalog_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/gluten-go/gluten-go/native/expr/exprtest"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

type row = vectortest.Row

var (
	boolean, tiny, integer, long = vector.Of(vector.Bool), vector.Of(vector.Int8), vector.Of(vector.Int32), vector.Of(vector.Int64)
	single, double, text, date   = vector.Of(vector.Float32), vector.Of(vector.Float64), vector.Of(vector.String), vector.Of(vector.Date)
	dec                          = vector.DecimalOf

	deferred               = exprtest.ErrDeferred
	nan, inf, negativeZero = math.NaN(), math.Inf(1), math.Copysign(0, -1)
)

const longText = "more than twelve bytes"

// function takes the arguments' types and then the result's.
func function(name string, types ...*vector.Type) exprtest.Function {
	return exprtest.Function{Name: name, Args: types[:len(types)-1], Result: types[len(types)-1]}
}

func withOption(f exprtest.Function, name, value string) exprtest.Function {
	f.Options = map[string]string{name: value}
	return f
}

func withLiterals(f exprtest.Function, t *vector.Type, values ...any) exprtest.Function {
	f.LiteralType, f.Literals = t, values
	return f
}

func seeingNulls(f exprtest.Function) exprtest.Function {
	f.SeesNulls = true
	return f
}

func wide(digits string) kernel.Int128 {
	value, _ := new(big.Int).SetString(digits, 10)
	return kernel.Int128{Lo: new(big.Int).And(value, new(big.Int).SetUint64(math.MaxUint64)).Uint64(), Hi: value.Rsh(value, 64).Int64()}
}

func TestComparisons(t *testing.T) {
	for _, ascending := range []struct {
		of     *vector.Type
		values []any
	}{
		{boolean, row{false, true}},
		{tiny, row{-128, 0, 127}},
		{integer, row{math.MinInt32, -1, math.MaxInt32}},
		{long, row{math.MinInt64, 1 << 40, math.MaxInt64}},
		{double, row{-inf, 0.5, inf, nan}},
		{dec(38, 0), row{wide("-99999999999999999999"), kernel.Widen(-1), wide("18446744073709551616")}},
		{text, row{"", "more", longText, longText + "!", "é"}},
	} {
		for name, holds := range map[string]func(i, j int) bool{
			"EqualTo": func(i, j int) bool { return i == j }, "LessThan": func(i, j int) bool { return i < j },
			"LessThanOrEqual": func(i, j int) bool { return i <= j }, "GreaterThan": func(i, j int) bool { return i > j },
			"GreaterThanOrEqual": func(i, j int) bool { return i >= j },
		} {
			var rows []row
			for i, a := range ascending.values {
				for j, b := range ascending.values {
					rows = append(rows, row{a, b, holds(i, j)})
				}
			}
			function(name, ascending.of, ascending.of, boolean).Check(t, rows...)
		}
	}
	function("EqualTo", single, single, boolean).Check(t, row{0.0, negativeZero, true}, row{nan, nan, true})
	seeingNulls(function("EqualNullSafe", text, text, boolean)).Check(t, row{nil, nil, true}, row{"", nil, false}, row{"a", "a", true})
	seeingNulls(function("Least", double, double, double)).Check(t, row{nan, 1.0, 1.0}, row{0.0, negativeZero, 0.0}, row{nil, 2.0, 2.0}, row{nil, nil, nil})
	seeingNulls(function("Greatest", tiny, tiny, tiny)).Check(t, row{-1, nil, -1}, row{1, 2, 2})
	seeingNulls(function("IsNaN", single, boolean)).Check(t, row{nan, true}, row{inf, false}, row{nil, false})
	seeingNulls(function("IsNull", text, boolean)).Check(t, row{nil, true}, row{"", false})
	function("Not", boolean, boolean).Check(t, row{true, false}, row{false, true})
}

func TestIn(t *testing.T) {
	withLiterals(function("In", integer, boolean), nil, 1, nil, 7).Check(t, row{7, true}, row{2, nil})
	withLiterals(function("In", long, boolean), nil, 1, 2, 3, 4, 5, 6, 7, 8, -9).Check(t, row{-9, true}, row{0, false})
	withLiterals(function("In", double, boolean), nil, 0.0, nan).Check(t, row{negativeZero, true}, row{-nan, true}, row{1.0, false})
	withLiterals(function("In", text, boolean), nil, "", "twelve bytes", longText).
		Check(t, row{"", true}, row{"twelve bytes", true}, row{longText, true}, row{"more than twelve bytez", false}, row{"\x00", false})
}

func TestIntegersAndFloats(t *testing.T) {
	function("Add", integer, integer, integer).Check(t, row{1, 2, 3}, row{math.MaxInt32, 1, deferred}, row{math.MaxInt32, -1, math.MaxInt32 - 1})
	function("Subtract", tiny, tiny, tiny).Check(t, row{-1, 127, -128}, row{0, -128, deferred})
	function("Multiply", long, long, long).Check(t, row{-3, 4, -12}, row{-1, math.MinInt64, deferred}, row{math.MinInt64, -1, deferred},
		row{-1 << 31, -1 << 32, deferred}, row{1 << 31, -1 << 32, math.MinInt64})
	function("Divide", double, double, double).Check(t, row{1.0, 4.0, 0.25}, row{1.0, negativeZero, nil})
	withOption(function("Divide", double, double, double), "evalMode", "ANSI").Check(t, row{1.0, 0.0, deferred})
	function("IntegralDivide", long, long, long).Check(t, row{-7, 2, -3}, row{math.MinInt64, -1, deferred}, row{1, 0, nil})
	function("Remainder", integer, integer, integer).Check(t, row{-7, 2, -1}, row{math.MinInt32, -1, 0}, row{1, 0, nil})
	function("Pmod", integer, integer, integer).Check(t, row{-7, 3, 2}, row{-7, -3, -1})
	function("Abs", tiny, tiny).Check(t, row{-127, 127}, row{-128, deferred})
	function("UnaryMinus", double, double).Check(t, row{0.0, negativeZero})
	function("NormalizeNaNAndZero", double, double).Check(t, row{negativeZero, 0.0}, row{nan, nan}, row{-1.0, -1.0})
	function("ShiftRightUnsigned", integer, integer, integer).Check(t, row{-1, 28, 15}, row{-1, 32, -1})
	withLiterals(function("Round", double, double), integer, 2).Check(t, row{1.005, 1.01}, row{-0.001, 0.0}, row{inf, inf}, row{1e300, 1e300})
	withLiterals(function("Round", tiny, tiny), integer, -1).Check(t, row{-15, -20}, row{125, deferred})
}

func TestDecimals(t *testing.T) {
	nines := wide("99999999999999999999999999999999999999")
	function("Subtract", dec(1, 0), dec(15, 2), dec(16, 2)).Check(t, row{1, 7, 93})
	function("Add", dec(18, 0), dec(18, 9), dec(28, 9)).Check(t, row{1, 1, 1_000_000_001}, row{int(1e17), -1, wide("99999999999999999999999999")})
	function("Add", dec(38, 0), dec(38, 0), dec(38, 0)).Check(t, row{nines, nines.Neg(), 0}, row{nines, 1, deferred})
	function("Multiply", dec(18, 2), dec(18, 2), dec(37, 4)).Check(t, row{-3, 5, -15}, row{-1 << 31, -1 << 32, wide("9223372036854775808")})
	function("Multiply", dec(38, 4), dec(38, 4), dec(38, 6)).Check(t, row{-5, 10, -1}, row{7, 7, 0}, row{nines, 100, nines}, row{nines, 101, deferred})
	function("Divide", dec(9, 2), dec(9, 2), dec(21, 12)).Check(t, row{-200, 300, -666_666_666_667}, row{1, 0, nil})
	function("Pmod", dec(9, 2), dec(3, 0), dec(5, 2)).Check(t, row{-150, 4, 250})
	function("MakeDecimal", long, dec(3, 1)).Check(t, row{-999, -999}, row{1000, deferred})
	function("UnscaledValue", dec(9, 2), long).Check(t, row{-150, -150})
	checkedSum := seeingNulls(function("CheckOverflowInSum", dec(22, 2), dec(22, 2)))
	checkedSum.Check(t, row{5, 5}, row{nil, deferred})
	withOption(checkedSum, "nullOnOverflow", "true").Check(t, row{wide("99999999999999999999"), wide("99999999999999999999")}, row{nil, nil})
	seeingNulls(function("DecimalDivideWithOverflowCheck", dec(22, 2), dec(20, 0), dec(16, 6))).Check(t, row{200, 3, 666_667}, row{nil, 3, deferred})
}

func TestCasts(t *testing.T) {
	function("Cast", long, tiny).Check(t, row{-128, -128}, row{128, deferred})
	function("Cast", integer, long).Check(t, row{-1, -1})
	function("Cast", double, integer).Check(t, row{-2.9, -2}, row{nan, deferred}, row{0x1p31, deferred})
	function("Cast", double, dec(5, 2)).Check(t, row{2.675, 268}, row{999.995, deferred}, row{inf, deferred})
	function("Cast", dec(9, 3), dec(5, 2)).Check(t, row{-1005, -101}, row{999_995, deferred})
	function("Cast", dec(38, 19), integer).Check(t, row{wide("-25000000000000000000"), -2}, row{wide("9999999999999999999"), deferred})
	function("Cast", dec(12, 8), text).Check(t, row{-150_000_000, "-1.50000000"}, row{100, "0.00000100"}, row{99, "9.9E-7"})
	function("Cast", long, text).Check(t, row{math.MinInt64, "-9223372036854775808"})
	function("Cast", text, integer).Check(t, row{"-012", -12}, row{"+1", 1}, row{" 1", 1}, row{"", deferred}, row{"2147483648", deferred})
}

func TestDates(t *testing.T) {
	function("Year", date, integer).Check(t, row{-1, 1969}, row{0, 1970})
	function("Quarter", date, integer).Check(t, row{89, 1}, row{90, 2})
	function("DateSub", date, tiny, date).Check(t, row{0, -3, 3}, row{math.MinInt32, 1, math.MaxInt32})
}

func TestStrings(t *testing.T) {
	like := func(pattern string) exprtest.Function {
		return withOption(withLiterals(function("Like", text, boolean), nil, pattern), "escapeChar", `\`)
	}
	like("ab%b").Check(t, row{"ab", false}, row{"abb", true}, row{"xbb", false})
	like("%than%bytes%").Check(t, row{longText, true}, row{"bytes than", false})
	like(`50\%`).Check(t, row{"50%", true}, row{"50%!", false})
	like("%_é_").Check(t, row{"日é本", true}, row{"é本", false}, row{"aéaéa", true}, row{"\xffé!", deferred})
	function("StartsWith", text, text, boolean).Check(t, row{longText, "more than", true}, row{"a", "a\x00", false}, row{"", "", true})
	function("EndsWith", text, text, boolean).Check(t, row{longText, "bytes", true}, row{"s", "bytes", false})
	function("Contains", text, text, boolean).Check(t, row{longText, "twelve", true}, row{"", "", true}, row{"ab", "abc", false})
	function("Substring", text, integer, integer, text).Check(t, row{longText, 6, 99, "than twelve bytes"}, row{"日本語", -2, 1, "本"},
		row{"abc", -5, 3, "a"}, row{"abc", 0, -1, ""}, row{"a\xe2", 1, 2, deferred})
	function("Concat", text, text, text).Check(t, row{"a", "b", "ab"}, row{"more than ", "twelve bytes", longText})
	function("Upper", text, text).Check(t, row{"a`z{", "A`Z{"}, row{longText, "MORE THAN TWELVE BYTES"}, row{"é", "É"}, row{"\xff", deferred})
	function("Length", text, integer).Check(t, row{"more than é", 11}, row{"\x80\xe2ab", 2})
	withLiterals(function("CharVarcharCodegenUtils.readSidePadding", text, text), integer, 13).
		Check(t, row{"é", "é            "}, row{longText, longText})
}

func TestStructs(t *testing.T) {
	pair := vector.Of(vector.Struct, integer, text)
	withOption(function("GetStructField", pair, text), "ordinal", "1").Check(t, row{row{int64(1), longText}, longText}, row{row{int64(1), nil}, nil})
	seeingNulls(function("CreateNamedStruct", text, integer, text, text, pair)).Check(t, row{"a", nil, "b", longText, row{nil, longText}})
}
