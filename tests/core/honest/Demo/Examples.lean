import Demo.Basic

theorem Demo.three_grows : 3 < Demo.double 3 := Demo.double_grows (by decide)
