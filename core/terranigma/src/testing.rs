//! What the unit tests of this crate share.

pub(crate) use opproof_testing::real;

opproof_testing::helpers!(crate::register);
