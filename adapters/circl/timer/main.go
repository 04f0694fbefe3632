// Times CIRCL's key generation for bench/peers.py, which describes the lines.
package main

import (
	"crypto/rand"
	"encoding/json"
	"log"
	"os"
	"runtime"
	"syscall"

	"github.com/cloudflare/circl/dh/csidh"
	"github.com/cloudflare/circl/dh/sidh"
)

func csidhPublicKey(key []byte) []byte {
	var secret csidh.PrivateKey
	var public csidh.PublicKey
	secret.Import(key)
	csidh.GeneratePublicKey(&public, &secret, rand.Reader)
	out := make([]byte, csidh.PublicKeySize)
	public.Export(out)
	return out
}

func sidhPublicKey(field uint8) func([]byte) []byte {
	return func(key []byte) []byte {
		secret := sidh.NewPrivateKey(field, sidh.KeyVariantSidhB)
		public := sidh.NewPublicKey(field, sidh.KeyVariantSidhB)
		if err := secret.Import(key); err != nil {
			log.Fatal(err)
		}
		secret.GeneratePublicKey(public)
		out := make([]byte, public.Size())
		public.Export(out)
		return out
	}
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func main() {
	runtime.GOMAXPROCS(1)
	works := map[string]func([]byte) []byte{
		"csidh-512": csidhPublicKey,
		"sidh-p434": sidhPublicKey(sidh.Fp434),
		"sidh-p751": sidhPublicKey(sidh.Fp751),
	}
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request struct {
			Work   string
			Inputs [][]byte
		}
		if requests.Decode(&request) != nil {
			return
		}
		outputs, start := make([][]byte, len(request.Inputs)), cpuSeconds()
		for i, input := range request.Inputs {
			outputs[i] = works[request.Work](input)
		}
		reply := map[string]any{"seconds": cpuSeconds() - start, "outputs": outputs}
		if err := replies.Encode(reply); err != nil {
			log.Fatal(err)
		}
	}
}
