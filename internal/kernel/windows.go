package kernel

//go:generate go run -C gen ./windows -out ../windows_amd64.s -stubs ../windows_stubs_amd64.go -pkg kernel
//go:generate go run -C gen ./windowsneon -out ../windows_arm64.s -stubs ../windows_stubs_arm64.go

// WindowStep is what the length of a window must be a multiple of.
const WindowStep = 16

// DotWindows sets each product to that of the vector with the values from one of
// the starts on. Sums wrap around.
func DotWindows(products []int32, values []int16, starts []uint32, vector []int16) {
	var last uint32
	for _, start := range starts {
		last = max(last, start)
	}
	if len(vector) == 0 || len(vector)%WindowStep != 0 {
		panic("kernel: a window is not a whole number of steps")
	}
	if len(starts) > 0 {
		dotWindows(products[:len(starts)], values[:int(last)+len(vector)], starts, vector)
	}
}

func dotWindowsPlain(products []int32, values []int16, starts []uint32, vector []int16) {
	for i, start := range starts {
		var sum int32
		for j, value := range values[start:][:len(vector)] {
			sum += int32(value) * int32(vector[j])
		}
		products[i] = sum
	}
}
