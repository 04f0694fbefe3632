// An isokat adapter for Cloudflare's CIRCL: CSIDH-512, and the broken SIDH and SIKE.
//
//	isokat crosscheck csidh-512 -- ./adapter csidh
//	isokat crosscheck sidh-p434 -- ./adapter sidh
//	isokat crosscheck sike-p434 -- ./adapter sike
//
// SPDX-License-Identifier: CC0-1.0
package main

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
)

type object = map[string]any

// hexBytes is a key as the declared encoding sends it.
type hexBytes []byte

func (h hexBytes) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h), nil }

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(string(text))
	return err
}

type request struct {
	ID      any
	Set, Op string
	Input   struct {
		A, Exponents, Secret, Public, Seed, Pk, M, Sk, Ct hexBytes
		Side                                              string
	}
}

var (
	errUnsupported = errors.New("unsupported")
	errLength      = errors.New("wrong length")
)

// Each scheme returns an output, errUnsupported, or any other error as a refusal.
var schemes = map[string]func(request) (object, error){
	"csidh": answerCSIDH,
	"sidh":  answerSIDH,
	"sike":  answerSIKE,
}

func main() {
	if len(os.Args) != 2 || schemes[os.Args[1]] == nil {
		log.Fatal("usage: adapter csidh|sidh|sike")
	}
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var r request
		if err := requests.Decode(&r); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		reply := object{"id": r.ID}
		switch output, err := schemes[os.Args[1]](r); err {
		case nil:
			reply["output"] = output
		case errUnsupported:
			reply["unsupported"] = true
		default:
			reply["refused"] = fmt.Sprint(err)
		}
		if err := replies.Encode(reply); err != nil {
			log.Fatal(err)
		}
	}
}
