// The joints that Box2D lacks, as changes to its own; see replace.h. Unlike Box2D's setters, set()
// wakes nothing, so a body that a joint holds still can fall asleep.
#ifndef BOX2D2_DRIVES_H
#define BOX2D2_DRIVES_H

#include <box2d/box2d.h>

namespace box2d2
{

/// A motor joint whose offsets are velocities. Box2D's asks for a speed of its error over the
/// step's length, so the error is set to one step's travel.
class drive final : public b2MotorJoint
{
  public:
    explicit drive(const b2MotorJoint &made) : b2MotorJoint(made)
    {
        m_correctionFactor = 1;
    }

    /// `velocity` is in A's frame.
    void set(b2Vec2 velocity, float spin, float max_force, float max_torque)
    {
        m_linearOffset = velocity;
        m_angularOffset = spin;
        m_maxForce = max_force;
        m_maxTorque = max_torque;
    }

  private:
    // Box2D pushes A at the linear offset, which must be where B's origin is.
    void InitVelocityConstraints(const b2SolverData &data) override
    {
        b2Vec2 velocity = m_linearOffset;
        m_linearOffset = m_bodyA->GetLocalPoint(m_bodyB->GetPosition());
        b2MotorJoint::InitVelocityConstraints(data);
        m_linearOffset = velocity;
        m_linearError = -data.step.dt * m_bodyA->GetWorldVector(velocity);
        m_angularError = -data.step.dt * m_angularOffset;
    }
};

/// A motor along a rod, to be used beside a distance joint that has the limits and the spring. The
/// rod finds the direction and the effective mass, warm starts, and gives the reaction.
class winch final : public b2DistanceJoint
{
  public:
    explicit winch(const b2DistanceJoint &made) : b2DistanceJoint(made)
    {
        m_minLength = m_maxLength = m_length;
    }

    void set(float new_speed, float new_max_force)
    {
        speed() = new_speed;
        max_force() = new_max_force;
    }

  private:
    // A rod has no spring, so those two fields are free.
    float &speed()
    {
        return m_damping;
    }

    float &max_force()
    {
        return m_stiffness;
    }

    void SolveVelocityConstraints(const b2SolverData &data) override
    {
        b2Velocity &a = data.velocities[m_indexA], &b = data.velocities[m_indexB];
        float lever_a = b2Cross(m_rA, m_u), lever_b = b2Cross(m_rB, m_u);
        float error = speed() - (b2Dot(m_u, b.v - a.v) + lever_b * b.w - lever_a * a.w);
        float most = max_force() * data.step.dt;
        float total = b2Clamp(m_impulse + m_mass * error, -most, most);
        float impulse = total - m_impulse;
        m_impulse = total;
        a.v -= impulse * m_invMassA * m_u;
        a.w -= impulse * m_invIA * lever_a;
        b.v += impulse * m_invMassB * m_u;
        b.w += impulse * m_invIB * lever_b;
    }

    bool SolvePositionConstraints(const b2SolverData & /*data*/) override
    {
        return true;
    }
};

/// A weld whose reference angle can change, which makes it a hinge's spring with a target.
class coil final : public b2WeldJoint
{
  public:
    explicit coil(const b2WeldJoint &made) : b2WeldJoint(made)
    {
    }

    void set(float rest_angle)
    {
        m_referenceAngle = rest_angle;
    }
};

} // namespace box2d2

#endif
