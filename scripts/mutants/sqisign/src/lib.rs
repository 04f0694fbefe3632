//! The field arithmetic of sqisign-verify at level 1, as C functions on its own stored words.

use sqisign_verify::{Fp, Fp2, P324_3};

macro_rules! export {
    ($field:ty, $add:ident, $sub:ident, $mul:ident, $sqr:ident) => {
        #[no_mangle]
        pub extern "C" fn $add(c: &mut $field, a: &$field, b: &$field) {
            *c = a.add(b);
        }

        #[no_mangle]
        pub extern "C" fn $sub(c: &mut $field, a: &$field, b: &$field) {
            *c = a.sub(b);
        }

        #[no_mangle]
        pub extern "C" fn $mul(c: &mut $field, a: &$field, b: &$field) {
            *c = a.mul(b);
        }

        #[no_mangle]
        pub extern "C" fn $sqr(c: &mut $field, a: &$field) {
            *c = a.sqr();
        }
    };
}

export!(Fp<P324_3>, fp_add, fp_sub, fp_mul, fp_sqr);
export!(Fp2<P324_3>, fp2_add, fp2_sub, fp2_mul, fp2_sqr);
