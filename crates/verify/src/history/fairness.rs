//! Pearson's chi-square test of six counts against a fair die.

use serde::Serialize;

/// How far some rolls are from even.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fairness {
    /// How often a fair die would show each face, on average.
    pub expected: f64,
    /// The statistic, with five degrees of freedom.
    pub chi_square: f64,
    /// The chance that fair dice come out at least this uneven.
    pub p: f64,
}

impl Fairness {
    /// The test of these counts. `None` below five expected of each face, where it misleads.
    pub(super) fn of(faces: [u32; 6]) -> Option<Self> {
        let faces = faces.map(f64::from);
        let expected = faces.iter().sum::<f64>() / 6.0;
        let chi_square = faces.iter().map(|seen| (seen - expected).powi(2) / expected).sum();
        (expected >= 5.0).then(|| Self { expected, chi_square, p: tail(chi_square) })
    }
}

/// The upper tail at five degrees of freedom, by the series of the incomplete gamma function.
fn tail(chi_square: f64) -> f64 {
    // Past this value the tail is below 1e-40, and the series would need more terms.
    if chi_square > 200.0 {
        return 0.0;
    }
    let x = chi_square / 2.0;
    let gamma_of_3_5 = 15.0 / 8.0 * std::f64::consts::PI.sqrt();
    let mut term = x.powf(2.5) * (-x).exp() / gamma_of_3_5;
    let mut below = 0.0;
    for n in 0..300 {
        below += term;
        term *= x / (3.5 + f64::from(n));
    }
    (1.0 - below).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_matches_the_usual_critical_values() {
        let table = [(0.0, 1.0), (1.1455, 0.95), (4.3515, 0.5), (11.0705, 0.05), (20.515, 0.001)];
        for (statistic, p) in table.into_iter().chain([(199.0, 0.0), (1e6, 0.0)]) {
            assert!((tail(statistic) - p).abs() < 1e-5, "{statistic}: {}", tail(statistic));
        }
    }

    #[test]
    fn loaded_dice_fail_and_too_few_are_not_judged() {
        let loaded = Fairness::of([5, 5, 5, 5, 10, 30]).unwrap();
        assert_eq!((loaded.expected, loaded.chi_square), (10.0, 50.0));
        assert!(loaded.p < 1e-8);
        assert_eq!(Fairness::of([0, 0, 0, 0, 0, 29]), None);
        assert_eq!(Fairness::of([0; 6]), None);
    }
}
