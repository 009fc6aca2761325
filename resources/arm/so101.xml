<!--
  The SO-101 follower: joints, masses, servos and collision shapes. Metres, radians, kilograms.
  Link offsets, inertias, limits and servo constants are the figures published by TheRobotStudio.

  With every joint at zero (LeRobot's so101_new_calib) the upper arm stands upright and the rest points
  along +x. Every link's axes are then the desk's, apart from the hand's, which is rolled by 0.0487 rad:
  there +x runs to the fingertips and +z from the fixed jaw to the moving one.
-->
<mujoco model="deskhand">
  <compiler angle="radian" autolimits="true"/>
  <!-- Elliptic cones and a high impedance ratio keep a gripped thing from creeping out of the jaws. -->
  <option timestep="0.004" integrator="implicitfast" cone="elliptic" impratio="10">
    <flag sleep="enable"/>
  </option>

  <default>
    <geom solref="0.01 1" solimp="0.95 0.99 0.001" friction="1 0.005 0.0001"/>
    <default class="link">
      <joint damping="0.6" frictionloss="0.052" armature="0.028"/>
      <geom type="box" group="3" rgba="0.95 0.55 0.15 1"/>
      <default class="jaw">
        <geom condim="4" priority="1" solimp="0.98 0.99 0.001"/>
      </default>
    </default>
    <default class="sts3215">
      <position kp="998.22" kv="2.731" forcerange="-3.35 3.35" inheritrange="1"/>
    </default>
  </default>

  <asset>
    <mesh name="fixed_finger" vertex="
      0.0844 -0.0072 -0.0116   0.0844 0.0072 -0.0116   0.0844 -0.0072 -0.0203   0.0844 0.0072 -0.0203
      0.043 -0.0115 -0.0142    0.043 0.0115 -0.0142    0.043 -0.0115 -0.0352    0.043 0.0115 -0.0352"/>
    <mesh name="moving_finger" vertex="
      0.062 -0.007 -0.0083     0.062 0.007 -0.0083     0.062 -0.007 0.003       0.062 0.007 0.003
      0.024 -0.0105 -0.0083    0.024 0.0105 -0.0083    0.024 -0.0105 0.0076     0.024 0.0105 0.0076"/>
  </asset>

  <worldbody>
    <body name="so101/base" childclass="link">
      <inertial pos="0.01372 0 0.03348" mass="0.147" diaginertia="114.7e-6 136.1e-6 130.4e-6"/>
      <geom pos="0.021 0 0.0075" size="0.0435 0.0555 0.0075"/>
      <geom pos="0.011 0 0.0425" size="0.042 0.0255 0.0275"/>

      <body name="so101/shoulder" pos="0.0388353 0 0.0624">
        <joint name="shoulder_pan" axis="0 0 -1" range="-1.91986 1.91986"/>
        <inertial pos="0.03076 0 0.02527" mass="0.1" diaginertia="83.8e-6 81e-6 24e-6"/>
        <geom pos="0.0315 0 -0.004" size="0.019 0.026 0.042"/>
        <geom pos="0.0304 0 0.051" size="0.0124 0.0198 0.0134"/>

        <body name="so101/upper_arm" pos="0.0303992 0 0.0542">
          <joint name="shoulder_lift" axis="0 1 0" range="-1.74533 1.74533"/>
          <inertial pos="0.00838 0 0.08985" mass="0.103"
                    fullinertia="147.3e-6 142.5e-6 40.8e-6 0 -19.8e-6 0"/>
          <geom pos="0 0.0018 0.059" size="0.012 0.0336 0.071"/>
          <geom pos="0.0155 0 0.11257" size="0.0227 0.0198 0.0124"/>

          <body name="so101/forearm" pos="0.028 0 0.11257">
            <joint name="elbow_flex" axis="0 1 0" range="-1.69 1.69"/>
            <inertial pos="0.09807 0 0.00324" mass="0.104"
                      fullinertia="28.7e-6 145.3e-6 159.8e-6 -1.3e-6 -7.4e-6 0"/>
            <geom pos="0.0395 0.0019 0" size="0.0515 0.0322 0.012"/>
            <geom pos="0.1047 0.0017 0.0035" size="0.014 0.0282 0.0185"/>
            <geom pos="0.1319 0 0.0052" size="0.0132 0.0198 0.0124"/>

            <body name="so101/wrist" pos="0.1349 0 0.0052">
              <joint name="wrist_flex" axis="0 1 0" range="-1.65806 1.65806"/>
              <inertial pos="0.03861 0.00984 0.0001" mass="0.079"
                        fullinertia="25.4e-6 21e-6 36.8e-6 -3.6e-6 0 0"/>
              <geom pos="0.005 0.0038 0" size="0.017 0.031 0.012"/>
              <geom pos="0.041 0.0038 0.001" size="0.019 0.031 0.017"/>

              <body name="so101/hand" pos="0.0611 -0.000178 0" euler="0.04868 0 0">
                <joint name="wrist_roll" axis="-1 0 0" range="-2.74385 2.84121"/>
                <inertial pos="0.02519 0.00025 0.00021" mass="0.087"
                          fullinertia="34.5e-6 43.4e-6 27.5e-6 0 5.7e-6 0"/>
                <site name="gripperframe" pos="0.0981274 -0.000218 -0.0079" group="3"/>
                <geom pos="0.0185 -0.001 -0.0026" size="0.0185 0.025 0.0326"/>
                <geom pos="0.04 0 -0.025" size="0.003 0.0145 0.0102"/>
                <geom class="jaw" type="mesh" mesh="fixed_finger"/>
                <geom class="jaw" pos="0.0894 0 -0.0142" size="0.005 0.0065 0.0043"/>
                <geom class="jaw" name="so101/fixed_pad" pos="0.0994 0 -0.0112" size="0.005 0.0046 0.0033"/>

                <body name="so101/jaw" pos="0.0234 0 0.0202">
                  <joint name="gripper" axis="0 -1 0" range="-0.17453 1.74533"/>
                  <inertial pos="0.03002 -0.00048 -0.00157" mass="0.012"
                            diaginertia="1.89e-6 5.29e-6 6.61e-6"/>
                  <geom pos="0.007 0 0" size="0.017 0.024 0.01"/>
                  <geom class="jaw" type="mesh" mesh="moving_finger"/>
                  <geom class="jaw" pos="0.067 0 -0.0055" size="0.005 0.0065 0.0048"/>
                  <geom class="jaw" name="so101/moving_pad" pos="0.077 0 -0.0088" size="0.005 0.0046 0.0035"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>

  <contact>
    <!-- MuJoCo ignores contact between parent and child, except where the parent is fixed to the world. -->
    <exclude body1="so101/base" body2="so101/shoulder"/>
  </contact>

  <actuator>
    <position class="sts3215" name="shoulder_pan" joint="shoulder_pan"/>
    <position class="sts3215" name="shoulder_lift" joint="shoulder_lift"/>
    <position class="sts3215" name="elbow_flex" joint="elbow_flex"/>
    <position class="sts3215" name="wrist_flex" joint="wrist_flex"/>
    <position class="sts3215" name="wrist_roll" joint="wrist_roll"/>
    <!-- Under half the stall torque, so that a real servo could hold on without overloading. -->
    <position class="sts3215" name="gripper" joint="gripper" forcerange="-1.4 1.4"/>
  </actuator>
</mujoco>
