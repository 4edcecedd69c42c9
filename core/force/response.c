// Along an eigenvector of the fading, with the eigenvalue x, an acceleration decays as
// exp(-x·t/dt). Its mean over the step is then (1 - exp(-x))/x of what it began as. That is exact
// for drag, and never takes a body past its balance, however large x is.
//
// It would be wrong for a body that something else holds back, since the acceleration then does not
// decay: a raft would carry too little, and a moored buoy pull too weakly. Such a body gets the
// whole acceleration while x is at most 1, which is as far as that is stable, and 1/x of it beyond.
#include "force/response.h"

#include "geometry/geometry.h"

enum {
    SWEEPS = 6 ///< Each squares the error, and three are usually enough.
};

static void turn(double *a, double *b, double c, double s)
{
    double old = *a;
    *a = c * old - s * *b;
    *b = s * old + c * *b;
}

// Jacobi's method: turns axes p and q so that m[p][q] becomes zero. The tangent t of that angle is
// the smaller root of t² + 2·t·(m[q][q] - m[p][p])/(2·m[p][q]) = 1.
static bool decouple(double m[SWI_AXES][SWI_AXES], double axes[SWI_AXES][SWI_AXES], int p, int q)
{
    if (!(fabs(m[p][q]) > 1e-9)) {
        return false;
    }
    double cotangent = (m[q][q] - m[p][p]) / (2 * m[p][q]);
    double t = copysign(1, cotangent) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
    double c = 1 / sqrt(t * t + 1), s = t * c;
    for (int i = 0; i < SWI_AXES; i++) {
        turn(&m[i][p], &m[i][q], c, s);
    }
    for (int i = 0; i < SWI_AXES; i++) {
        turn(&m[p][i], &m[q][i], c, s);
        turn(&axes[p][i], &axes[q][i], c, s);
    }
    return true;
}

static double mean_share(double x, bool is_held)
{
    if (is_held || !(x > 0)) {
        return x > 1 ? 1 / x : 1;
    }
    // The series, where 1 - exp(-x) would lose its digits.
    if (x < 0.1) {
        return 1 - x / 2 * (1 - x / 3 * (1 - x / 4 * (1 - x / 5)));
    }
    return (x > 40 ? 1 : 1 - (double)swg_exp((float)-x)) / x;
}

void swi_mean_acceleration(double fading[SWI_AXES][SWI_AXES], bool is_held,
                           double acceleration[SWI_AXES])
{
    double axes[SWI_AXES][SWI_AXES] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    bool is_coupled = true;
    for (int sweep = 0; sweep < SWEEPS && is_coupled; sweep++) {
        is_coupled = false;
        for (int p = 0; p < SWI_AXES; p++) {
            is_coupled |= decouple(fading, axes, p, (p + 1) % SWI_AXES);
        }
    }
    double mean[SWI_AXES] = {0};
    for (int i = 0; i < SWI_AXES; i++) {
        const double *axis = axes[i];
        double along =
            axis[0] * acceleration[0] + axis[1] * acceleration[1] + axis[2] * acceleration[2];
        along *= mean_share(fading[i][i], is_held);
        for (int j = 0; j < SWI_AXES; j++) {
            mean[j] += along * axis[j];
        }
    }
    for (int i = 0; i < SWI_AXES; i++) {
        acceleration[i] = mean[i];
    }
}
