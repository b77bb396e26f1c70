use super::Int;

/// Holds an operation at one width against Rust's own integer of that width.
macro_rules! agrees_with {
    ($test:ident, $unsigned:ty, $signed:ty) => {
        #[test]
        fn $test() {
            let int = |value: $unsigned| Int::from_u128(<$unsigned>::BITS, value as u128);
            let mut dice = fastrand::Rng::with_seed(1);
            let mut pick = || ((dice.u128(..) as $signed) >> dice.u32(..<$unsigned>::BITS)) as $unsigned;
            for _ in 0..2000 {
                let (a, b) = (pick(), pick());
                let (x, y, signed_a, signed_b) = (int(a), int(b), a as $signed, b as $signed);
                let amount = b as u32 % <$unsigned>::BITS;
                assert_eq!(x.sub(&y), int(a.wrapping_sub(b)));
                assert_eq!(x.mul(&y), int(a.wrapping_mul(b)));
                assert_eq!(x.urem(&y), a.checked_rem(b).map(int));
                assert_eq!(x.sdiv(&y), (b != 0).then(|| int(signed_a.wrapping_div(signed_b) as $unsigned)));
                assert_eq!(x.srem(&y), (b != 0).then(|| int(signed_a.wrapping_rem(signed_b) as $unsigned)));
                assert_eq!(x.ashr(amount), int((signed_a >> amount) as $unsigned));
                assert_eq!(x.rotate_left(amount), int(a.rotate_left(amount)));
                assert_eq!(x.swap_bytes(), int(a.swap_bytes()));
                assert_eq!(x.reverse_bits(), int(a.reverse_bits()));
                assert_eq!((x.leading_ones(), x.trailing_zeros()), (a.leading_ones(), a.trailing_zeros()));
                assert_eq!(x.cmp_signed(&y), signed_a.cmp(&signed_b));
                assert_eq!(x.add_overflows(&y, true), signed_a.checked_add(signed_b).is_none());
                assert_eq!(x.sub_overflows(&y, false), a.checked_sub(b).is_none());
                assert_eq!(x.mul_overflows(&y, false), a.checked_mul(b).is_none());
                assert_eq!(x.resize_signed(200).to_signed_string(), signed_a.to_string());
                assert_eq!(Int::parse(x.width(), &signed_a.to_string(), 10), Some(x));
            }
        }
    };
}

#[test]
fn reversing_a_width_that_is_not_whole_words() {
    let int = |text| Int::parse(72, text, 16).unwrap();
    assert_eq!(int("010203040506070809").swap_bytes(), int("090807060504030201"));
    assert_eq!(int("3").reverse_bits(), int("c00000000000000000"));
}

agrees_with!(bytes_agree_with_rust, u8, i8);
agrees_with!(words_agree_with_rust, u64, i64);
agrees_with!(wide_integers_agree_with_rust, u128, i128);
