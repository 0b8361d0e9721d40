package workload

import (
	"bytes"
	"encoding/gob"

	"github.com/swrun/swrun/internal/model/memory"
)

// A run in another process sends its results back.
func init() { gob.Register(resultFields{}) }

// savedField is a result that has come from another process.
type savedField struct {
	Label  string
	Values []float64
	Single bool
}

func (f savedField) Name() string            { return f.Label }
func (f savedField) Len() int                { return len(f.Values) }
func (f savedField) Float(i int) float64     { return f.Values[i] }
func (savedField) Block() *memory.Allocation { return nil }

func isSingle(f Field) bool {
	_, single := f.(interface{ Host() []float32 })
	saved, _ := f.(savedField)
	return single || saved.Single
}

func (fields resultFields) GobEncode() ([]byte, error) {
	saved := make([]savedField, len(fields))
	for i, f := range fields {
		saved[i] = savedField{f.Name(), make([]float64, f.Len()), isSingle(f)}
		for at := range saved[i].Values {
			saved[i].Values[at] = f.Float(at)
		}
	}
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(saved)
	return encoded.Bytes(), err
}

func (fields *resultFields) GobDecode(encoded []byte) error {
	var saved []savedField
	err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&saved)
	for _, f := range saved {
		*fields = append(*fields, f)
	}
	return err
}
