package parquet

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

const (
	maxThriftDepth = 32
	// minStructBytes is the size of a struct with one field, the least that Parquet puts in a list.
	minStructBytes = 3
)

var errThriftShape = errors.New("a Thrift message is nested as no Parquet message is")

// A messageDecoder bounds the allocation and recursion of the Thrift library, which trusts its input.
// What it decodes points into that input.
type messageDecoder struct {
	thrift.BytesReader
	decoder *thrift.Decoder
	budget  int     // bytes that list elements may still claim
	open    []int32 // for each level of nesting, the structs that have yet to end
}

// decode reads one message from the start of data, and returns its size.
func (d *messageDecoder) decode(data []byte, message any) (int, error) {
	if d.decoder == nil {
		d.BytesReader = new(thrift.CompactProtocol).NewReaderFromBytes(data)
		d.decoder = thrift.NewDecoder(d)
	}
	d.ResetBytes(data)
	d.budget, d.open = len(data), append(d.open[:0], 1)
	err := d.decoder.Decode(message)
	return d.BytesRead(), err
}

func mustDecode(what string, data []byte, message any) int {
	size, err := new(messageDecoder).decode(data, message)
	if err != nil {
		damaged("decoding %s: %w", what, err)
	}
	return size
}

func (d *messageDecoder) enter(structs int32) error {
	if d.open = append(d.open, structs); len(d.open) > maxThriftDepth {
		return errThriftShape
	}
	return nil
}

func (d *messageDecoder) ReadField() (thrift.Field, error) {
	field, err := d.BytesReader.ReadField()
	switch last := len(d.open) - 1; {
	case err != nil:
	case last < 0, field.Type == thrift.MAP, field.Type == thrift.SET:
		err = errThriftShape
	case field.Type == thrift.STRUCT:
		err = d.enter(1)
	case field.Type == thrift.STOP:
		if d.open[last]--; d.open[last] == 0 {
			d.open = d.open[:last]
		}
	}
	return field, err
}

func (d *messageDecoder) ReadList() (thrift.List, error) {
	list, err := d.BytesReader.ReadList()
	if err != nil || list.Size == 0 {
		return list, err
	}
	claimed := int(list.Size)
	switch list.Type {
	case thrift.LIST, thrift.SET, thrift.MAP:
		err = errThriftShape
	case thrift.STRUCT:
		claimed *= minStructBytes
		err = d.enter(list.Size)
	default:
	}
	if d.budget -= claimed; d.budget < 0 {
		err = io.ErrUnexpectedEOF
	}
	return list, err
}

// Discard is how the library skips a field that the message type leaves out.
func (d *messageDecoder) Discard(n int) (int, error) {
	return d.BytesReader.(interface{ Discard(int) (int, error) }).Discard(n)
}
