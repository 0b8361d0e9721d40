package spell

import "testing"

func TestHint(t *testing.T) {
	sizes := []string{"small", "medium", "large"}
	for name, want := range map[string]string{
		"smal":  "; did you mean small?",
		"LARGE": "; did you mean large?",
		"med":   "; did you mean medium?",
		"huge":  "; choose from small, medium, large",
		"":      "; choose from small, medium, large",
	} {
		if got := Hint(name, sizes); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
	if got := Hint("small", nil); got != "" {
		t.Errorf("with nothing known: %q", got)
	}
}
