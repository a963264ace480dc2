package dates

import (
	"math"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/datetime"
	"github.com/gluten-go/gluten-go/native/decimal"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/vector"
)

func intervals() []expr.Function {
	const (
		perDay, perHour, perMinute = datetime.MicrosPerDay, datetime.MicrosPerHour, datetime.MicrosPerMinute
		products                   = "overflows, NaN, and decimals of more than 18 digits"
		quotients                  = "division by zero, " + products
	)
	return []expr.Function{
		expr.Define("ExtractANSIIntervalYears", total(func(months int32) int32 { return months / 12 }), yearMonth),
		expr.Define("ExtractANSIIntervalMonths", total(func(months int32) int8 { return int8(months % 12) }), yearMonth),
		expr.Define("ExtractANSIIntervalDays", total(func(span int64) int32 { return int32(span / perDay) }), dayTime),
		expr.Define("ExtractANSIIntervalHours", total(func(span int64) int8 { return int8(span / perHour % 24) }), dayTime),
		expr.Define("ExtractANSIIntervalMinutes", total(func(span int64) int8 { return int8(span / perMinute % 60) }), dayTime),
		expr.Define("ExtractANSIIntervalSeconds", total(func(span int64) int64 { return span % perMinute }), dayTime),

		expr.Define("MakeYMInterval", expr.Always(expr.Binary(makeYearMonth)), integer, integer).Deferring(overflows),
		expr.Define("MakeDTInterval", bindMakeDayTime, integer, integer, integer, decimals).Deferring(overflows),

		expr.Define("MultiplyYMInterval", multiplication.bind, yearMonth, capability.Numbers).Deferring(products),
		expr.Define("MultiplyDTInterval", multiplication.bind, dayTime, capability.Numbers).Deferring(products),
		expr.Define("DivideYMInterval", division.bind, yearMonth, capability.Numbers).Deferring(quotients),
		expr.Define("DivideDTInterval", division.bind, dayTime, capability.Numbers).Deferring(quotients),
	}
}

func makeYearMonth(years, months int32) (int32, bool) {
	sum := 12*years + months
	return sum, int64(12*years) == 12*int64(years) && int64(sum) == 12*int64(years)+int64(months)
}

func bindMakeDayTime(site *expr.Site) expr.Kernel {
	if site.Args[3].Type.MayBeWide() {
		return nil
	}
	return func(c *expr.Call) {
		days, hours, minutes := expr.Values[int32](c, 0), expr.Values[int32](c, 1), expr.Values[int32](c, 2)
		out := expr.Results[int64](c)
		for row, micros := range expr.Values[int64](c, 3) {
			ofDays, daysFit := datetime.Product(int64(days[row]), datetime.MicrosPerDay)
			micros, withDays := datetime.Sum(micros, ofDays)
			micros, withHours := datetime.Sum(micros, int64(hours[row])*datetime.MicrosPerHour)
			micros, withMinutes := datetime.Sum(micros, int64(minutes[row])*datetime.MicrosPerMinute)
			if out[row] = micros; !daysFit || !withDays || !withHours || !withMinutes {
				c.Defer(row)
			}
		}
	}
}

// A scaling multiplies or divides an interval by each kind of number, and rounds half up.
type scaling struct {
	byInteger func(interval, n int64) (int64, bool)
	byFloat   func(interval int64, x float64) (int64, bool)
	byDecimal func(interval, unscaled int64, scale int) (int64, bool)
}

var multiplication = scaling{
	byInteger: datetime.Product,
	byFloat:   func(interval int64, x float64) (int64, bool) { return toLong(math.Round(float64(interval) * x)) },
	byDecimal: decimalProduct,
}

var division = scaling{
	byInteger: divideHalfUp,
	byFloat:   func(interval int64, x float64) (int64, bool) { return toLong(math.Round(float64(interval) / x)) },
	byDecimal: func(interval, unscaled int64, scale int) (int64, bool) {
		quotient, ok := decimal.Quotient(kernel.Widen(interval), kernel.Widen(unscaled), scale, decimal.MaxPrecision)
		return int64(quotient.Lo), ok && quotient.IsInt64()
	},
}

func decimalProduct(factor, unscaled int64, scale int) (int64, bool) {
	return shifted(decimal.Product(kernel.Widen(factor), kernel.Widen(unscaled)), -scale, decimal.HalfUp)
}

func divideHalfUp(x, divisor int64) (int64, bool) {
	if divisor == 0 || x == math.MinInt64 && divisor == -1 {
		return 0, false
	}
	quotient, remainder := x/divisor, x%divisor
	roundsAway := 2*uint64(max(remainder, -remainder)) >= uint64(max(divisor, -divisor))
	return quotient + int64(kernel.Bit(roundsAway))*((x^divisor)>>63|1), true
}

func (s scaling) bind(site *expr.Site) expr.Kernel {
	switch number := site.Args[1].Type; number.Kind {
	case vector.Float32:
		return scaleBy(expr.Values[float32], func(interval int64, x float32) (int64, bool) { return s.byFloat(interval, float64(x)) })
	case vector.Float64:
		return scaleBy(expr.Values[float64], s.byFloat)
	case vector.Decimal:
		return scaleBy(expr.WideDecimals, func(interval int64, unscaled kernel.Int128) (int64, bool) {
			result, ok := s.byDecimal(interval, int64(unscaled.Lo), number.Scale)
			return result, ok && unscaled.IsInt64()
		})
	default:
		return scaleBy(expr.Integers, s.byInteger)
	}
}

func scaleBy[N any](numbers func(*expr.Call, int) []N, scale func(int64, N) (int64, bool)) expr.Kernel {
	return func(c *expr.Call) {
		factors, out, narrow := numbers(c, 1), expr.Scratch[int64](c), c.Type.Kind == vector.YearMonth
		for row, interval := range expr.Integers(c, 0) {
			result, ok := scale(interval, factors[row])
			if out[row] = result; !ok || narrow && result != int64(int32(result)) {
				c.Defer(row)
			}
		}
		c.Out.AppendIntegers(out)
	}
}
