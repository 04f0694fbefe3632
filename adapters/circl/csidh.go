package main

import (
	"crypto/rand"
	"errors"

	"github.com/cloudflare/circl/dh/csidh"
)

func answerCSIDH(r request) (object, error) {
	var public csidh.PublicKey
	switch r.Op {
	case "hello":
		return object{
			"name":     "CIRCL",
			"sets":     []string{"csidh-512"},
			"ops":      []string{"validate", "action"},
			"encoding": "circl",
		}, nil
	case "validate":
		return object{"valid": public.Import(r.Input.A) && csidh.Validate(&public, rand.Reader)}, nil
	case "action":
		var secret csidh.PrivateKey
		var shared [csidh.SharedSecretSize]byte
		if !public.Import(r.Input.A) || !secret.Import(r.Input.Exponents) {
			return nil, errLength
		}
		if !csidh.DeriveSecret(&shared, &public, &secret, rand.Reader) {
			return nil, errors.New("invalid public key")
		}
		return object{"A": hexBytes(shared[:])}, nil
	}
	return nil, errUnsupported
}
