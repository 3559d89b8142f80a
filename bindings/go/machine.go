package bli

// #include <bli.h>
import "C"

// BuildHas reports whether the library was built with "cuda", "hub" or "faiss".
func BuildHas(feature string) bool {
	var answer C.uint32_t
	C.bli_build_has(chars(feature+"\x00"), &answer)
	return answer != 0
}

// DeviceInfo describes the CPU or a GPU. Device and DeviceIndex choose it in [ModelOptions].
type DeviceInfo struct {
	Device      Device
	DeviceIndex uint32
	Name        string
	Memory      uint64 // In bytes.
	Problem     string // Why it cannot be used. It is empty if it can.
}

// Devices lists the CPU, and then each GPU.
func Devices() ([]DeviceInfo, error) {
	var count C.size_t
	var list *C.bli_devices
	err := check(func(failure **C.bli_error) C.bli_status { return C.bli_devices_list(&count, &list, failure) })
	if err != nil {
		return nil, err
	}
	defer C.bli_devices_free(list)
	devices := make([]DeviceInfo, count)
	for i := range devices {
		var device C.bli_device
		var index C.uint32_t
		var memory C.uint64_t
		var name, problem *C.char
		C.bli_devices_get(list, C.size_t(i), &device, &index, &memory, &name, &problem)
		devices[i] = DeviceInfo{Device(device), uint32(index), C.GoString(name), uint64(memory), C.GoString(problem)}
	}
	return devices, nil
}
