package datetime

import (
	"encoding/binary"
	"strconv"
)

// The most bytes that AppendDate, AppendTimestamp and the intervals' functions write.
const (
	MaxDateLen      = len("-5877641-06-23")
	MaxTimestampLen = len("-290308-12-21 19:59:05.224192")
	MaxIntervalLen  = len("INTERVAL '-153722867280:54.775808' MINUTE TO SECOND") + 2
)

// pairs has the two digits of each number below 100, the first in the low byte.
var pairs = func() (pairs [128]uint16) {
	for n := range uint16(100) {
		pairs[n] = ('0' + n/10) | ('0'+n%10)<<8
	}
	return pairs
}()

func digitPair[T int32 | int64 | uint32 | uint64](n T) uint16 { return pairs[n&127] }

// appendPadded writes at least so many digits.
func appendPadded(dst []byte, n uint64, width int) []byte {
	if n < 100 && width == 2 {
		return binary.LittleEndian.AppendUint16(dst, digitPair(n))
	}
	for ; width > 1 && n < uint64(powersOfTen[width-1]); width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendUint(dst, n, 10)
}

// appendYear writes at least so many digits, and from four on a plus sign if there are more.
func appendYear(dst []byte, year int32, width int) []byte {
	if year < 0 {
		dst = append(dst, '-')
	} else if width >= 4 && int64(year) >= powersOfTen[width] {
		dst = append(dst, '+')
	}
	return appendPadded(dst, uint64(max(year, -year)), width)
}

// AppendDate writes a date as a cast does, unless spark.sql.legacy.timeParserPolicy is LEGACY.
func AppendDate(dst []byte, days int32) []byte {
	year, month, day := Civil(days)
	if y := uint32(year); y <= 9999 {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(digitPair(y/100))|uint32(digitPair(y%100))<<16)
	} else {
		dst = appendYear(dst, year, 4)
	}
	dst = binary.LittleEndian.AppendUint32(dst, '-'|uint32(digitPair(month))<<8|'-'<<24)
	return binary.LittleEndian.AppendUint16(dst, digitPair(day))
}

// AppendTimestamp writes a timestamp as a cast does. One without a zone takes UTC.
func AppendTimestamp(dst []byte, micros int64, zone *Zone) []byte {
	seconds, fraction := Seconds(micros)
	days, ofDay := SplitDay(seconds + zone.Offset(seconds))
	t := uint32(ofDay)
	clock := uint64(digitPair(t/3600)) | ':'<<16 | uint64(digitPair(t/60%60))<<24 | ':'<<40 | uint64(digitPair(t%60))<<48
	return appendFraction(binary.LittleEndian.AppendUint64(append(AppendDate(dst, days), ' '), clock), uint32(fraction))
}

// appendFraction writes microseconds after a point, without the zeros at their end.
func appendFraction(dst []byte, micros uint32) []byte {
	if micros == 0 {
		return dst
	}
	dst = binary.LittleEndian.AppendUint16(append(dst, '.'), digitPair(micros/10_000))
	dst = binary.LittleEndian.AppendUint32(dst, uint32(digitPair(micros/100%100))|uint32(digitPair(micros%100))<<16)
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}
