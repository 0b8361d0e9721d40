package cg

import (
	"reflect"
	"slices"
	"testing"

	"github.com/swrun/swrun/internal/model/cache"
)

// outside lists the fields of a struct that lead to memory beyond it.
func outside(t reflect.Type) (fields []reflect.StructField) {
	for f := range t.Fields() {
		switch f.Type.Kind() {
		case reflect.Struct:
			fields = append(fields, outside(f.Type)...)
		case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func, reflect.Interface:
			fields = append(fields, f)
		}
	}
	return fields
}

func TestAStretchKeepsAllTheStateOfTheCaches(t *testing.T) {
	held := 0
	for _, f := range outside(reflect.TypeFor[caches]()) {
		if f.Type == reflect.TypeFor[*cache.Cache]() {
			held++
		} else if !slices.Contains([]string{"core", "streamCounters"}, f.Name) {
			t.Errorf("what caches.%s leads to must be added to cachesState", f.Name)
		}
	}
	if kept := len(new(caches).all()); kept != held {
		t.Errorf("a state holds %d of the %d caches", kept, held)
	}
}

func TestChargesCarryEverySumOfTheCounters(t *testing.T) {
	var counters Counters
	var charges Charges
	var sums []reflect.Value
	for _, f := range reflect.VisibleFields(reflect.TypeFor[Counters]()) {
		if v := reflect.ValueOf(&counters).Elem().FieldByIndex(f.Index); v.CanInt() {
			sums = append(sums, v)
			v.SetInt(5)
		}
	}
	charges.Watch(&counters)
	for _, v := range sums {
		v.SetInt(7)
	}
	charges.End()
	charges.Apply()
	if slices.ContainsFunc(sums, func(v reflect.Value) bool { return v.Int() != 9 }) {
		t.Errorf("not all sums have gone from 7 to 9: %+v", counters)
	}
}
