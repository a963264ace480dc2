// Package text owns the functions of strings and binaries. It imports expr and codepoint.
//
// A string is any bytes. Spark counts its characters by their first bytes alone, and so do the kernels. Where Spark
// goes through a Java string, which replaces what is not valid UTF-8, the kernels defer such rows.
package text

import (
	"bytes"
	"slices"

	"github.com/gluten-go/gluten-go/native/capability"
	"github.com/gluten-go/gluten-go/native/expr"
	"github.com/gluten-go/gluten-go/native/vector"
)

const (
	aString  = capability.String
	aBinary  = capability.Binary
	anyBytes = aString | aBinary
	anInt    = capability.Int32
	literal  = capability.Literal

	notUTF8  = "strings that are not valid UTF-8"
	cutShort = "strings that end inside a character"
	tooLong  = "results of 2 GiB or more"

	// Spark keeps some functions of binaries outside Catalyst.
	byteArray        = "org.apache.spark.unsafe.types.ByteArray."
	byteArrayMethods = "org.apache.spark.unsafe.array.ByteArrayMethods."
)

// Functions returns the family.
func Functions() []expr.Function { return slices.Concat(searches(), parts(), builders(), codings()) }

func searches() []expr.Function {
	const tooDistant = notUTF8 + ", or over 64 KiB"
	startsWith := bindSearch(bytes.HasPrefix, func(word []byte) pattern { return pattern{prefix: word} })
	endsWith := bindSearch(bytes.HasSuffix, func(word []byte) pattern { return pattern{suffix: word} })
	contains := bindSearch(contains, func(word []byte) pattern { return pattern{words: [][]byte{word}} })
	likeSeveral := func(name string, decisive, negated bool) expr.Function {
		return expr.Define(name, bindLikeSeveral(decisive, negated), aString).Reading("patterns").
			Deferring(notUTF8 + ", if a pattern has an underscore")
	}
	return []expr.Function{
		expr.Define("Like", bindLike, aString, aString).Reading("escapeChar").
			Deferring("invalid patterns, and " + notUTF8 + " if the pattern has an underscore or is a column"),
		likeSeveral("LikeAny", true, false),
		likeSeveral("NotLikeAny", true, true),
		likeSeveral("LikeAll", false, false),
		likeSeveral("NotLikeAll", false, true),
		expr.Define("StartsWith", startsWith, aString, aString),
		expr.Define("EndsWith", endsWith, aString, aString),
		expr.Define("Contains", contains, aString, aString),
		expr.Define(byteArrayMethods+"startsWith", startsWith, aBinary, aBinary),
		expr.Define(byteArrayMethods+"endsWith", endsWith, aBinary, aBinary),
		expr.Define(byteArrayMethods+"contains", contains, aBinary, aBinary),
		expr.Define("StringInstr", expr.Always(instr), aString, aString).Deferring(notUTF8),
		expr.Define("StringLocate", expr.Always(locate), aString, aString, anInt).WithFailures(locateFailure).Deferring(notUTF8),
		expr.Define("FindInSet", expr.Always(findInSet), aString, aString),
		expr.Define("Levenshtein", expr.Always(levenshtein), aString, aString).Deferring(tooDistant),
		// Spark's interpreter takes a null threshold for 0, and its generated code does not.
		expr.Define("Levenshtein", expr.Always(levenshtein), aString, aString, anInt|literal).Deferring(tooDistant),
		expr.Define("ExpressionImplUtils.isLuhnNumber", ofBytes(isLuhnNumber), aString).Deferring("what may be digits beyond ASCII"),
	}
}

func parts() []expr.Function {
	const exceeds = "strings that exceed the length"
	return []expr.Function{
		expr.Define("Length", ofBytes(func(text []byte) (int32, bool) { return int32(countCharacters(text)), true }), aString),
		expr.Define("Length", bindSize(1), aBinary).Cheap(),
		expr.Define("OctetLength", bindSize(1), anyBytes).Cheap(),
		expr.Define("BitLength", bindSize(8), anyBytes).Cheap(),
		expr.Define("Ascii", ofBytes(firstCharacter), aString).Deferring(notUTF8),
		expr.Define("Substring", inUnits(substring), anyBytes, anInt, anInt).Deferring(cutShort + ", and bounds that overflow in a binary"),
		expr.Define("SubstringIndex", expr.Always(substringIndex), aString, aString, anInt).Deferring("the least count"),
		expr.Define("StringTrim", bindTrim(left|right, trimSpaces), aString),
		expr.Define("StringTrim", bindTrim(left|right, trimCharacters), aString, aString).Deferring(notUTF8),
		expr.Define("StringTrimLeft", bindTrim(left, trimSpaces), aString),
		expr.Define("StringTrimLeft", bindTrim(left, trimCharacters), aString, aString).Deferring(notUTF8),
		expr.Define("StringTrimRight", bindTrim(right, trimSpaces), aString),
		expr.Define("StringTrimRight", bindTrim(right, trimCharacters), aString, aString).Deferring(notUTF8),
		expr.Define("Elt", bindElt, anInt, anyBytes).Repeating().WithFailures(eltFailure).Reading("failOnError").
			Deferring("an index outside the arguments, in ANSI mode"),
		expr.Define("CharVarcharCodegenUtils.readSidePadding", bindFit(padded), aString, anInt|literal),
		expr.Define("CharVarcharCodegenUtils.charTypeWriteSideCheck", bindFit(padded|limited), aString, anInt|literal).Deferring(exceeds),
		expr.Define("CharVarcharCodegenUtils.varcharTypeWriteSideCheck", bindFit(limited), aString, anInt|literal).Deferring(exceeds),
	}
}

func builders() []expr.Function {
	const unsettled = notUTF8 + ", or with characters that are newer than Unicode 13"
	recase := func(name string, to letterCase) expr.Function {
		return expr.Define(name, bindCase(to), aString).Reading(languageOption, icuSetting).
			Deferring(unsettled + ", rare special casings, and all beyond ASCII where the JVM's language has its own rules")
	}
	return []expr.Function{
		expr.Define("Concat", expr.Always(concat), anyBytes).Repeating().Returning(anyBytes).Deferring(tooLong),
		expr.Define("ConcatWs", expr.Always(join), aString, aString|capability.Of(vector.Array)).Repeating().
			WithFailures(joinFailure).Deferring(tooLong),
		expr.Define("StringLPad", inUnits(padding(left)), aString, anInt, aString).Deferring(cutShort + ", and " + tooLong),
		expr.Define("StringRPad", inUnits(padding(right)), aString, anInt, aString).Deferring(cutShort + ", and " + tooLong),
		expr.Define(byteArray+"lpad", inUnits(padding(left)), aBinary, anInt, aBinary).Deferring("a negative length"),
		expr.Define(byteArray+"rpad", inUnits(padding(right)), aBinary, anInt, aBinary).Deferring("a negative length"),
		expr.Define("StringRepeat", expr.Always(repeat), aString, anInt).Deferring(tooLong),
		expr.Define("StringSpace", expr.Always(spaces), anInt).Deferring(tooLong),
		expr.Define("Overlay", inUnits(overlay), anyBytes, anyBytes, anInt, anInt).Deferring(cutShort),
		expr.Define("StringReplace", expr.Always(replace), aString, aString, aString).Deferring(tooLong),
		expr.Define("StringTranslate", bindTranslate, aString, aString|literal, aString|literal).Deferring(notUTF8),
		expr.Define("Mask", bindMask, aString, aString|literal, aString|literal, aString|literal, aString|literal).
			WithNulls(expr.KernelSeesNulls).Deferring(unsettled),
		expr.Define("Reverse", expr.Always(converting(1, appendReversed)), aString).Deferring(cutShort),
		expr.Define("SoundEx", expr.Always(soundex), aString),
		expr.Define("Chr", expr.Always(expr.Unary(character)), capability.Int64),
		expr.Define("ExpressionImplUtils.quote", expr.Always(converting(2, appendQuoted)), aString).Deferring(notUTF8),
		expr.Define("FormatString", bindFormat, aString|literal, aString|capability.Integers|capability.Bool).Repeating().
			WithFailures(formatFailure).Deferring(notUTF8 + ", and every row of a format with more than %s and %d, a width, - and 0"),
		recase("Upper", upper),
		recase("Lower", lower),
		recase("InitCap", title),
	}
}

func codings() []expr.Function {
	const flag, miscoded = capability.Bool | literal, "what is not valid in either character set, and every row of UTF-32"
	return []expr.Function{
		expr.Define("Hex", expr.Always(converting(2, appendHex)), anyBytes).Deferring(tooLong),
		expr.Define("Unhex", bindUnhex, aString).Reading("failOnError").Deferring("invalid digits, in to_binary"),
		expr.Define("Base64.encode", bindBase64, aBinary, flag).Deferring(tooLong),
		expr.Define("UnBase64", bindUnbase64, aString).Reading("failOnError").Deferring("invalid Base64"),
		expr.Define("Encode.encode", bindCharset(encoders), aString, aString|literal, flag, flag).Deferring(miscoded),
		expr.Define("StringDecode.decode", bindCharset(decoders), aBinary, aString|literal, flag, flag).Deferring(miscoded),
		// Spark 3.5 has these two as expressions.
		expr.Define("Encode", bindCharset(encoders), aString, aString|literal).Deferring(miscoded),
		expr.Define("StringDecode", bindCharset(decoders), aBinary, aString|literal).Deferring(miscoded),
		expr.Define("Invoke.isValid", ofBytes(isValid), aString),
		expr.Define("Invoke.makeValid", expr.Always(makeValid), aString).Deferring(tooLong),
		expr.Define("ExpressionImplUtils.validateUTF8String", expr.Always(keepingValid((*expr.Call).Defer)), aString).Deferring(notUTF8),
		expr.Define("ExpressionImplUtils.tryValidateUTF8String", expr.Always(keepingValid((*expr.Call).SetNull)), aString),
	}
}
