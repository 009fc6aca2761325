<?xml version="1.0"?>
<package format="3">
  <name>deskhand_msgs</name>
  <version>1.0.0</version>
  <description>The service through which Deskhand takes a command in words.</description>
  <!-- The format demands a name and an address. This one is reserved, and reaches nobody. -->
  <maintainer email="nobody@example.invalid">Deskhand</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
