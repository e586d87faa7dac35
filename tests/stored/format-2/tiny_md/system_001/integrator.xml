<?xml version="1.0" ?>
<Integrator constraintTolerance="1e-05" friction="1" integrationForceGroups="-1" randomSeed="0" stepSize=".004" temperature="300" type="LangevinMiddleIntegrator" version="1"/>
