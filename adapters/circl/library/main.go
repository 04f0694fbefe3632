// CIRCL's SIKEp434 behind NIST's interface, and its CSIDH behind the reference code's, for
// `isokat crosscheck --library`. The variable FAULT plants a fault in this wrapper.
//
// SPDX-License-Identifier: CC0-1.0
package main

import "C"

import (
	"crypto/rand"
	"os"
	"unsafe"

	"github.com/cloudflare/circl/dh/csidh"
	"github.com/cloudflare/circl/dh/sidh"
)

const (
	publicBytes, scalarsBytes, ciphertextBytes, sharedBytes = 330, 44, 346, 16
	secretBytes                                             = scalarsBytes + publicBytes
)

var fault = os.Getenv("FAULT")

func view(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

func newKeys() (*sidh.PublicKey, *sidh.PrivateKey) {
	return sidh.NewPublicKey(sidh.Fp434, sidh.KeyVariantSike),
		sidh.NewPrivateKey(sidh.Fp434, sidh.KeyVariantSike)
}

//export crypto_kem_keypair
func crypto_kem_keypair(pk, sk unsafe.Pointer) C.int {
	public, secret := newKeys()
	if secret.Generate(rand.Reader) != nil {
		return -1
	}
	secret.GeneratePublicKey(public)
	public.Export(view(pk, publicBytes))
	secret.Export(view(sk, scalarsBytes))
	public.Export(view(sk, secretBytes)[scalarsBytes:])
	if fault == "overrun" {
		view(pk, publicBytes+1)[publicBytes] = 0
	}
	return 0
}

//export crypto_kem_enc
func crypto_kem_enc(ct, ss, pk unsafe.Pointer) C.int {
	public, _ := newKeys()
	kem := sidh.NewSike434(rand.Reader)
	if public.Import(view(pk, publicBytes)) != nil ||
		kem.Encapsulate(view(ct, ciphertextBytes), view(ss, sharedBytes), public) != nil {
		return -1
	}
	return 0
}

//export crypto_kem_dec
func crypto_kem_dec(ss, ct, sk unsafe.Pointer) C.int {
	public, secret := newKeys()
	kem, key := sidh.NewSike434(rand.Reader), view(sk, secretBytes)
	if secret.Import(key[:scalarsBytes]) != nil || public.Import(key[scalarsBytes:]) != nil {
		return -1
	}
	if fault == "rejection" {
		clear(secret.S)
	}
	if kem.Decapsulate(view(ss, sharedBytes), secret, public, view(ct, ciphertextBytes)) != nil {
		return -1
	}
	return 0
}

//export circl_validate
func circl_validate(in unsafe.Pointer) bool {
	var public csidh.PublicKey
	return public.Import(view(in, csidh.PublicKeySize)) &&
		(fault == "validation" || csidh.Validate(&public, rand.Reader))
}

//export circl_csidh
func circl_csidh(out, in, priv unsafe.Pointer) bool {
	var public csidh.PublicKey
	var secret csidh.PrivateKey
	return public.Import(view(in, csidh.PublicKeySize)) &&
		secret.Import(view(priv, csidh.PrivateKeySize)) &&
		csidh.DeriveSecret((*[csidh.SharedSecretSize]byte)(out), &public, &secret, rand.Reader)
}

func main() {}
