package roms

import "testing"

func TestBulkFluxesHaveTheirTextbookValues(t *testing.T) {
	// Air at 10 °C saturates at 7.6 g/kg, and over salt water at 2% less.
	neutral := weather{windX: 6, windY: 8, temp: 10, humidity: 0.98 * 7.6e-3, heating: 400}
	f := neutral.over(10, 0, 0)
	near(t, "the drag coefficient at 10 m/s", f.stressX/(airDensity*10*6), 1.18e-3, 0.02e-3)
	near(t, "the stress's direction", f.stressY/f.stressX, 8.0/6, 1e-15)
	near(t, "evaporation into saturated air", f.evaporation, 0, 1e-6)
	near(t, "heating, less a grey body's 353 W/m²", f.heat, 400-353, 3)
	near(t, "the stress on a sea that moves with the wind", neutral.over(10, 6, 8).stressX, 0, 0)

	warm, cold := neutral.over(14, 0, 0), neutral.over(6, 0, 0)
	if warm.stressX <= f.stressX || cold.stressX >= f.stressX {
		t.Errorf("stress is %g over a warm sea and %g over a cold one, want more and less than %g",
			warm.stressX, cold.stressX, f.stressX)
	}
}
