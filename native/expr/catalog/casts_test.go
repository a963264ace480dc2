package catalog_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/gluten-go/gluten-go/native/vector"
)

func TestAPartThatIsDeferredDefersOnlyItsRow(t *testing.T) {
	lists := func(of *vector.Type) *vector.Type { return vector.Of(vector.Array, vector.Of(vector.Struct, of)) }
	function("Cast", lists(text), lists(long)).Check(t,
		row{row{row{"1"}, nil}, row{row{int64(1)}, nil}}, row{row{row{"2"}, row{"x"}}, deferred}, row{row{}, row{}})
}

func TestElementsOutnumberTheRowsOfABatch(t *testing.T) {
	const count = 4100
	texts, numbers := slices.Repeat(row{"7"}, count), slices.Repeat(row{int64(7)}, count)
	withOption(function("Cast", vector.Of(vector.Array, text), vector.Of(vector.Array, long)), "evalMode", "TRY").
		Check(t, row{append(texts, "x"), append(numbers, nil)})
}

func TestAtLeastNNonNulls(t *testing.T) {
	withOption(seeingNulls(function("AtLeastNNonNulls", double, text, integer, boolean)), "n", "2").
		Check(t, row{1.0, "", nil, true}, row{nan, "a", nil, false}, row{nil, "a", 0, true}, row{nil, nil, nil, false})
}

func TestIntegersOfEveryLengthGoToTextAndBack(t *testing.T) {
	var there, back []row
	for power := int64(1); power < 1e18; power *= 10 {
		for _, n := range []int64{power, power - 1, -power, 1 - power, 123456789012345678 % power} {
			there, back = append(there, row{n, strconv.FormatInt(n, 10)}), append(back, row{strconv.FormatInt(n, 10), n})
		}
	}
	function("Cast", long, text).Check(t, there...)
	function("Cast", text, long).Check(t, back...)
}
