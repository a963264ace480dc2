package replay

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/gluten-go/gluten-go/native/exec"
	"github.com/gluten-go/gluten-go/native/exec/exectest"
	"github.com/gluten-go/gluten-go/native/fault"
	"github.com/gluten-go/gluten-go/native/kernel"
	"github.com/gluten-go/gluten-go/native/memory"
	"github.com/gluten-go/gluten-go/native/plan"
	"github.com/gluten-go/gluten-go/native/vector"
	"github.com/gluten-go/gluten-go/native/vector/vectortest"
)

var settings = exec.Settings{BatchRows: 64, SpillThreshold: 1 << 10, VectorLevel: kernel.AVX512}

func newPipeline(t *testing.T) *exec.Pipeline {
	p := &exec.Pipeline{Pool: memory.NewPool(&memory.FixedBudget{Limit: 1 << 30})}
	t.Cleanup(func() {
		if err := errors.Join(p.Close(), p.Pool.Close()); err != nil {
			t.Error(err)
		}
	})
	return p
}

// sortPlan sorts a batches read of a long and a string by the long.
func sortPlan() []byte {
	read := &pb.Rel{RelType: &pb.Rel_Read{Read: &pb.ReadRel{
		ReadType: &pb.ReadRel_NamedTable_{NamedTable: &pb.ReadRel_NamedTable{Names: []string{"batches"}}},
		BaseSchema: &pb.NamedStruct{Struct: &pb.Type_Struct{Types: []*pb.Type{
			{Kind: &pb.Type_I64_{I64: &pb.Type_I64{}}}, {Kind: &pb.Type_String_{String_: &pb.Type_String{}}},
		}}},
	}}}
	first := &pb.Expression_ReferenceSegment{ReferenceType: &pb.Expression_ReferenceSegment_StructField_{
		StructField: &pb.Expression_ReferenceSegment_StructField{},
	}}
	key := &pb.SortField{
		SortKind: &pb.SortField_Direction{Direction: pb.SortField_SORT_DIRECTION_ASC_NULLS_FIRST},
		Expr: &pb.Expression{RexType: &pb.Expression_Selection{Selection: &pb.Expression_FieldReference{
			ReferenceType: &pb.Expression_FieldReference_DirectReference{DirectReference: first},
		}}},
	}
	sort := &pb.Rel{RelType: &pb.Rel_Sort{Sort: &pb.SortRel{Input: read, Sorts: []*pb.SortField{key}}}}
	serialized, err := proto.Marshal(&pb.Plan{Relations: []*pb.PlanRel{
		{RelType: &pb.PlanRel_Root{Root: &pb.RelRoot{Input: sort}}},
	}})
	fault.Check(err)
	return serialized
}

func TestReplayGivesTheSameRows(t *testing.T) {
	r, account, directory := vectortest.NewRand(t), vectortest.NewAccount(t), t.TempDir()
	compiled, err := plan.Compile(sortPlan())
	fault.Check(err)
	jvm, pipeline := exectest.NewHost(t), newPipeline(t)
	for range 5 {
		rows := vectortest.RandomRows(r, compiled.Types(), 100)
		jvm.Batches[0] = append(jvm.Batches[0], vectortest.Batch(account, compiled.Types(), rows))
	}
	pipeline.Host = jvm
	pipeline.Configure(settings)
	Record(pipeline, directory, sortPlan(), settings)

	var want, got []vectortest.Row
	root := compiled.Open(pipeline)
	for batch := root.Next(); batch != nil; batch = root.Next() {
		want = append(want, vectortest.Rows(batch)...)
	}
	metrics, err := Run(directory, 1<<30, func(batch *vector.Batch) { got = append(got, vectortest.Rows(batch)...) })
	if err != nil || len(got) != 500 || vectortest.Format(got) != vectortest.Format(want) {
		t.Fatalf("the replay gave %d rows that differ from the task's %d: %v", len(got), len(want), err)
	}
	if metrics[0][exec.SpilledBytes] == 0 {
		t.Error("the replay did not spill as the task did")
	}
}

func TestPlayerAnswersAsTheJVMDid(t *testing.T) {
	account, directory, long := vectortest.NewAccount(t), t.TempDir(), vector.Of(vector.Int64)
	path := filepath.Join(t.TempDir(), "table")
	fault.Check(os.WriteFile(path, []byte("0123456789"), 0o600))
	jvm := exectest.NewHost(t)
	jvm.Bytes[1], jvm.Bytes[2] = []byte("shuffle"), []byte("broadcast")
	jvm.Expression = func(_ int, args vectortest.Row) (any, error) {
		if args[0] == nil {
			return nil, io.ErrNoProgress
		}
		return args[0], nil
	}
	args := vectortest.Batch(account, []*vector.Type{long}, vectortest.RandomRows(vectortest.NewRand(t), []*vector.Type{long}, 200))

	converse := func(p *exec.Pipeline) (answers []string) {
		read := func(source io.Reader) {
			bytes, err := io.ReadAll(source)
			fault.Check(err)
			answers = append(answers, string(bytes))
		}
		read(p.Host.Reader(1))
		p.Host.Share(2, "built by another task", func(*memory.Account) any { return true })
		read(p.Host.Reader(2))
		file := p.Host.OpenFile(3, path)
		read(io.NewSectionReader(file, 4, 3))
		fault.Check(file.Close())
		results := vector.NewBuilder(account, long)
		p.Host.Evaluate(0, args, results)
		for row := range results.Len {
			failed := results.Failures != nil && results.Failures[row] != nil
			answers = append(answers, vectortest.Format([]any{vectortest.Value(&results.Vector, row), failed}))
		}
		return answers
	}
	task, replayed := newPipeline(t), newPipeline(t)
	task.Host = jvm
	Record(task, directory, nil, settings)
	want := converse(task)
	fault.Check(os.Remove(path))
	newPlayer(replayed, directory)
	if got := converse(replayed); !slices.Equal(got, want) {
		t.Fatalf("got %q\nwant %q", got, want)
	}
}
