package heif

import (
	"compress/gzip"
	"context"
	_ "embed"
	"io"
	"math"
	"strings"

	"github.com/edsrzf/mmap-go"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// The modules come from Go packages that we do not import: those load a system
// library at start-up, and compile their module anew in every process.
//
//go:generate go run wasm/fetch.go

//go:embed wasm/avif.wasm.gz
var avifModule string

type module uint8

const (
	avif module = iota
	heic
)

func (m module) format() string { return [...]string{avif: "avif", heic: "heic"}[m] }

// decoder is a compiled module. It can reach no file and no network.
type decoder struct {
	runtime wazero.Runtime
	code    wazero.CompiledModule
}

func compile(m module, cacheDir string) (*decoder, error) {
	ctx := context.Background()
	unzipped, err := gzip.NewReader(strings.NewReader([...]string{avif: avifModule, heic: heicModule}[m]))
	if err != nil {
		return nil, err
	}
	wasm, err := io.ReadAll(unzipped)
	if err != nil {
		return nil, err
	}
	config := wazero.NewRuntimeConfig()
	if cacheDir != "" {
		if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	d := &decoder{runtime: wazero.NewRuntimeWithConfig(ctx, config)}
	if d.code, err = d.runtime.CompileModule(ctx, wasm); err != nil {
		if cacheDir != "" { // It is damaged, full or read-only.
			return compile(m, "")
		}
		return nil, err
	}
	_, err = wasi_snapshot_preview1.Instantiate(ctx, d.runtime)
	return d, err
}

// arena is a module's memory. It grows in place, and goes back to the system at once.
type arena mmap.MMap

func (a arena) Allocate(_, _ uint64) experimental.LinearMemory { return a }
func (a arena) Free()                                          {}

func (a arena) Reallocate(size uint64) []byte {
	if size > uint64(len(a)) {
		return nil
	}
	return a[:size]
}

// run decodes a file in a fresh instance, so that nothing of one file is left for
// the next. It calls use with the pixels, or with nil if the file is at fault.
func (d *decoder) run(r request, file []byte, use func(pix []byte) error) error {
	const base = 64 << 20
	memory, err := mmap.MapRegion(nil, int(min(base+r.Memory, 1<<32, math.MaxInt)), mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return err
	}
	defer memory.Unmap() //nolint:errcheck // It was mapped just above.
	ctx := experimental.WithMemoryAllocator(context.Background(), arena(memory))
	instantiated, err := d.runtime.InstantiateModule(ctx, d.code, wazero.NewModuleConfig())
	if err != nil {
		return err
	}
	defer instantiated.Close(ctx)
	in := &instance{Module: instantiated, memory: memory}
	if r.Module == avif {
		return use(in.decodeAVIF(r, file))
	}
	return use(in.decodeHEIC(r, file))
}

// instance calls a module's functions. After one has failed, the others do nothing.
type instance struct {
	api.Module
	memory []byte
	failed bool
}

// call runs a function that returns 0 when it fails.
func (in *instance) call(name string, args ...uint64) uint64 {
	if in.failed {
		return 0
	}
	results, err := in.ExportedFunction(name).Call(context.Background(), args...)
	if in.failed = err != nil || uint32(results[0]) == 0; in.failed {
		return 0
	}
	return uint64(uint32(results[0]))
}

// alloc returns the address of size bytes, and the bytes.
func (in *instance) alloc(size int64) (uint64, []byte) {
	address := in.call("malloc", uint64(min(size, math.MaxUint32)))
	if in.failed = in.failed || address+uint64(size) > uint64(len(in.memory)); in.failed {
		return 0, nil
	}
	return address, in.memory[address:][:size]
}

func (in *instance) put(data []byte) uint64 {
	address, space := in.alloc(int64(len(data)))
	copy(space, data)
	return address
}

func (in *instance) uint32At(address uint64) uint32 {
	n, _ := in.Memory().ReadUint32Le(uint32(address))
	return n
}

// gave reports whether all went well, and the width and height at an address are as requested.
func (in *instance) gave(r request, size uint64) bool {
	return !in.failed && in.uint32At(size) == r.Width && in.uint32At(size+4) == r.Height
}

// decodeHEIC returns the planes; see layout.
func (in *instance) decodeHEIC(r request, file []byte) []byte {
	input, results := in.put(file), in.put(make([]byte, 5*4))
	output, planes := in.alloc(r.PixelsSize)
	// decode(file, size, header only, &width, &height, &colorspace, &chroma, &premultiplied, out)
	in.call("decode", input, uint64(len(file)), 0, results, results+4, results+8, results+12, results+16, output)
	if !in.gave(r, results) {
		return nil
	}
	return planes
}

// decodeAVIF returns the first frame as premultiplied RGBA.
func (in *instance) decodeAVIF(r request, file []byte) []byte {
	// The module reports success for a frame that fails, but then leaves its delay unwritten.
	const unwritten = "\xff\xff\xff\xff\xff\xff\xff\xff"
	input, results, delay := in.put(file), in.put(make([]byte, 4*4)), in.put([]byte(unwritten))
	decode := func(headerOnly, output uint64) bool {
		// decode(file, size, header only, all frames, &width, &height, &depth, &count, &delay, out)
		in.call("decode", input, uint64(len(file)), headerOnly, 0, results, results+4, results+8, results+12, delay, output)
		return in.gave(r, results)
	}
	if !decode(1, 0) {
		return nil
	}
	sampleSize := int64(1)
	if in.uint32At(results+8) > 8 {
		sampleSize = 2
	}
	output, pix := in.alloc(sampleSize * r.PixelsSize)
	if !decode(0, output) || string(in.memory[delay:][:len(unwritten)]) == unwritten {
		return nil
	}
	if sampleSize == 2 {
		for i := range r.PixelsSize {
			pix[i] = pix[2*i+1]
		}
	}
	return pix[:r.PixelsSize]
}
