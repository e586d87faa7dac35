<?xml version="1.0" ?>
<System openmmVersion="8.6.1" type="System" version="1">
	<PeriodicBoxVectors>
		<A x="2" y="0" z="0"/>
		<B x="0" y="2" z="0"/>
		<C x="0" y="0" z="2"/>
	</PeriodicBoxVectors>
	<Particles>
		<Particle mass="12.533999999999999"/>
		<Particle mass="1.5"/>
		<Particle mass="1.5"/>
		<Particle mass="1.5"/>
		<Particle mass="11.518"/>
		<Particle mass="1.5"/>
		<Particle mass="12.01"/>
		<Particle mass="16"/>
		<Particle mass="11.518"/>
		<Particle mass="1.5"/>
		<Particle mass="15.508"/>
		<Particle mass="1.5"/>
		<Particle mass="10.533999999999999"/>
		<Particle mass="1.5"/>
		<Particle mass="1.5"/>
		<Particle mass="1.5"/>
		<Particle mass="13.518"/>
		<Particle mass="1.5"/>
		<Particle mass="11.026"/>
		<Particle mass="1.5"/>
		<Particle mass="1.5"/>
		<Particle mass="12.01"/>
		<Particle mass="16"/>
		<Particle mass="13.518"/>
		<Particle mass="1.5"/>
		<Particle mass="11.518"/>
		<Particle mass="1.5"/>
		<Particle mass="12.01"/>
		<Particle mass="16"/>
		<Particle mass="11.026"/>
		<Particle mass="1.5"/>
		<Particle mass="1.5"/>
		<Particle mass="11.026"/>
		<Particle mass="1.5"/>
		<Particle mass="1.5"/>
		<Particle mass="11.026"/>
		<Particle mass="1.5"/>
		<Particle mass="1.5"/>
		<Particle mass="11.026"/>
		<Particle mass="1.5"/>
		<Particle mass="1.5"/>
		<Particle mass="12.533999999999999"/>
		<Particle mass="1.5"/>
		<Particle mass="1.5"/>
		<Particle mass="1.5"/>
		<Particle mass="16"/>
	</Particles>
	<Constraints>
		<Constraint d=".101" p1="0" p2="1"/>
		<Constraint d=".101" p1="0" p2="2"/>
		<Constraint d=".101" p1="0" p2="3"/>
		<Constraint d=".10900000000000001" p1="4" p2="5"/>
		<Constraint d=".10900000000000001" p1="8" p2="9"/>
		<Constraint d=".096" p1="10" p2="11"/>
		<Constraint d=".10900000000000001" p1="12" p2="13"/>
		<Constraint d=".10900000000000001" p1="12" p2="14"/>
		<Constraint d=".10900000000000001" p1="12" p2="15"/>
		<Constraint d=".101" p1="16" p2="17"/>
		<Constraint d=".10900000000000001" p1="18" p2="19"/>
		<Constraint d=".10900000000000001" p1="18" p2="20"/>
		<Constraint d=".101" p1="23" p2="24"/>
		<Constraint d=".10900000000000001" p1="25" p2="26"/>
		<Constraint d=".10900000000000001" p1="29" p2="30"/>
		<Constraint d=".10900000000000001" p1="29" p2="31"/>
		<Constraint d=".10900000000000001" p1="32" p2="33"/>
		<Constraint d=".10900000000000001" p1="32" p2="34"/>
		<Constraint d=".10900000000000001" p1="35" p2="36"/>
		<Constraint d=".10900000000000001" p1="35" p2="37"/>
		<Constraint d=".10900000000000001" p1="38" p2="39"/>
		<Constraint d=".10900000000000001" p1="38" p2="40"/>
		<Constraint d=".101" p1="41" p2="42"/>
		<Constraint d=".101" p1="41" p2="43"/>
		<Constraint d=".101" p1="41" p2="44"/>
	</Constraints>
	<Forces>
		<Force forceGroup="0" name="HarmonicBondForce" type="HarmonicBondForce" usesPeriodic="0" version="2">
			<Bonds>
				<Bond d=".1522" k="265265.6" p1="6" p2="4"/>
				<Bond d=".12290000000000001" k="476975.9999999999" p1="6" p2="7"/>
				<Bond d=".1526" k="259407.99999999994" p1="4" p2="8"/>
				<Bond d=".1471" k="307105.5999999999" p1="4" p2="0"/>
				<Bond d=".1526" k="259407.99999999994" p1="8" p2="12"/>
				<Bond d=".141" k="267775.99999999994" p1="8" p2="10"/>
				<Bond d=".1335" k="410031.99999999994" p1="6" p2="16"/>
				<Bond d=".1522" k="265265.6" p1="21" p2="18"/>
				<Bond d=".12290000000000001" k="476975.9999999999" p1="21" p2="22"/>
				<Bond d=".1449" k="282001.5999999999" p1="18" p2="16"/>
				<Bond d=".1335" k="410031.99999999994" p1="21" p2="23"/>
				<Bond d=".1522" k="265265.6" p1="27" p2="25"/>
				<Bond d=".125" k="548940.7999999999" p1="27" p2="28"/>
				<Bond d=".125" k="548940.7999999999" p1="27" p2="45"/>
				<Bond d=".1526" k="259407.99999999994" p1="25" p2="29"/>
				<Bond d=".1449" k="282001.5999999999" p1="25" p2="23"/>
				<Bond d=".1526" k="259407.99999999994" p1="29" p2="32"/>
				<Bond d=".1526" k="259407.99999999994" p1="35" p2="38"/>
				<Bond d=".1526" k="259407.99999999994" p1="35" p2="32"/>
				<Bond d=".1471" k="307105.5999999999" p1="38" p2="41"/>
			</Bonds>
		</Force>
		<Force alpha="0" cutoff="1.6" dispersionCorrection="1" ewaldTolerance=".0005" exceptionsUsePeriodic="0" forceGroup="0" includeDirectSpace="1" ljAlpha="0" ljnx="0" ljny="0" ljnz="0" method="1" name="NonbondedForce" nx="0" ny="0" nz="0" recipForceGroup="-1" rfDielectric="1" switchingDistance="-1" type="NonbondedForce" useSwitchingFunction="0" version="4">
			<GlobalParameters/>
			<ParticleOffsets/>
			<ExceptionOffsets/>
			<Particles>
				<Particle eps=".7112800000000001" q=".1812" sig=".3249998523775958"/>
				<Particle eps=".06568879999999999" q=".1934" sig=".10690784617684071"/>
				<Particle eps=".06568879999999999" q=".1934" sig=".10690784617684071"/>
				<Particle eps=".06568879999999999" q=".1934" sig=".10690784617684071"/>
				<Particle eps=".4577296" q=".0034" sig=".3399669508423535"/>
				<Particle eps=".06568879999999999" q=".1087" sig=".19599771799087468"/>
				<Particle eps=".359824" q=".6163" sig=".3399669508423535"/>
				<Particle eps=".87864" q="-.5722" sig=".2959921901149463"/>
				<Particle eps=".4577296" q=".4514" sig=".3399669508423535"/>
				<Particle eps=".06568879999999999" q="-.0323" sig=".2471353044121301"/>
				<Particle eps=".8803136" q="-.6764" sig=".3066473387839048"/>
				<Particle eps="0" q=".407" sig="1"/>
				<Particle eps=".4577296" q="-.2554" sig=".3399669508423535"/>
				<Particle eps=".06568879999999999" q=".0627" sig=".2649532787749369"/>
				<Particle eps=".06568879999999999" q=".0627" sig=".2649532787749369"/>
				<Particle eps=".06568879999999999" q=".0627" sig=".2649532787749369"/>
				<Particle eps=".7112800000000001" q="-.4157" sig=".3249998523775958"/>
				<Particle eps=".06568879999999999" q=".2719" sig=".10690784617684071"/>
				<Particle eps=".4577296" q="-.0252" sig=".3399669508423535"/>
				<Particle eps=".06568879999999999" q=".0698" sig=".2471353044121301"/>
				<Particle eps=".06568879999999999" q=".0698" sig=".2471353044121301"/>
				<Particle eps=".359824" q=".5973" sig=".3399669508423535"/>
				<Particle eps=".87864" q="-.5679" sig=".2959921901149463"/>
				<Particle eps=".7112800000000001" q="-.3481" sig=".3249998523775958"/>
				<Particle eps=".06568879999999999" q=".2764" sig=".10690784617684071"/>
				<Particle eps=".4577296" q="-.2903" sig=".3399669508423535"/>
				<Particle eps=".06568879999999999" q=".1438" sig=".2471353044121301"/>
				<Particle eps=".359824" q=".8488" sig=".3399669508423535"/>
				<Particle eps=".87864" q="-.8252" sig=".2959921901149463"/>
				<Particle eps=".4577296" q="-.0538" sig=".3399669508423535"/>
				<Particle eps=".06568879999999999" q=".0482" sig=".2649532787749369"/>
				<Particle eps=".06568879999999999" q=".0482" sig=".2649532787749369"/>
				<Particle eps=".4577296" q=".0227" sig=".3399669508423535"/>
				<Particle eps=".06568879999999999" q=".0134" sig=".2649532787749369"/>
				<Particle eps=".06568879999999999" q=".0134" sig=".2649532787749369"/>
				<Particle eps=".4577296" q="-.0392" sig=".3399669508423535"/>
				<Particle eps=".06568879999999999" q=".0611" sig=".2649532787749369"/>
				<Particle eps=".06568879999999999" q=".0611" sig=".2649532787749369"/>
				<Particle eps=".4577296" q="-.0176" sig=".3399669508423535"/>
				<Particle eps=".06568879999999999" q=".1121" sig=".19599771799087468"/>
				<Particle eps=".06568879999999999" q=".1121" sig=".19599771799087468"/>
				<Particle eps=".7112800000000001" q="-.3741" sig=".3249998523775958"/>
				<Particle eps=".06568879999999999" q=".3374" sig=".10690784617684071"/>
				<Particle eps=".06568879999999999" q=".3374" sig=".10690784617684071"/>
				<Particle eps=".06568879999999999" q=".3374" sig=".10690784617684071"/>
				<Particle eps=".87864" q="-.8252" sig=".2959921901149463"/>
			</Particles>
			<Exceptions>
				<Exception eps="0" p1="0" p2="1" q="0" sig="1"/>
				<Exception eps="0" p1="0" p2="2" q="0" sig="1"/>
				<Exception eps="0" p1="1" p2="2" q="0" sig="1"/>
				<Exception eps="0" p1="0" p2="3" q="0" sig="1"/>
				<Exception eps="0" p1="1" p2="3" q="0" sig="1"/>
				<Exception eps="0" p1="2" p2="3" q="0" sig="1"/>
				<Exception eps="0" p1="0" p2="4" q="0" sig="1"/>
				<Exception eps="0" p1="1" p2="4" q="0" sig="1"/>
				<Exception eps="0" p1="2" p2="4" q="0" sig="1"/>
				<Exception eps="0" p1="3" p2="4" q="0" sig="1"/>
				<Exception eps="0" p1="0" p2="5" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="1" p2="5" q=".017518816666666666" sig=".1514527820838577"/>
				<Exception eps=".032844399999999996" p1="2" p2="5" q=".017518816666666666" sig=".1514527820838577"/>
				<Exception eps=".032844399999999996" p1="3" p2="5" q=".017518816666666666" sig=".1514527820838577"/>
				<Exception eps="0" p1="4" p2="5" q="0" sig="1"/>
				<Exception eps="0" p1="0" p2="6" q="0" sig="1"/>
				<Exception eps=".07687068162049819" p1="1" p2="6" q=".09932701666666666" sig=".2234373985095971"/>
				<Exception eps=".07687068162049819" p1="2" p2="6" q=".09932701666666666" sig=".2234373985095971"/>
				<Exception eps=".07687068162049819" p1="3" p2="6" q=".09932701666666666" sig=".2234373985095971"/>
				<Exception eps="0" p1="4" p2="6" q="0" sig="1"/>
				<Exception eps="0" p1="5" p2="6" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="0" p2="7" q="-.0864022" sig=".31049602124627107"/>
				<Exception eps="0" p1="4" p2="7" q="0" sig="1"/>
				<Exception eps=".12012161257658839" p1="5" p2="7" q="-.05183178333333334" sig=".2459949540529105"/>
				<Exception eps="0" p1="6" p2="7" q="0" sig="1"/>
				<Exception eps="0" p1="0" p2="8" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="1" p2="8" q=".07275063333333333" sig=".2234373985095971"/>
				<Exception eps=".08670021359327784" p1="2" p2="8" q=".07275063333333333" sig=".2234373985095971"/>
				<Exception eps=".08670021359327784" p1="3" p2="8" q=".07275063333333333" sig=".2234373985095971"/>
				<Exception eps="0" p1="4" p2="8" q="0" sig="1"/>
				<Exception eps="0" p1="5" p2="8" q="0" sig="1"/>
				<Exception eps="0" p1="6" p2="8" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="7" p2="8" q="-.2152425666666667" sig=".3179795704786499"/>
				<Exception eps=".10807766844265286" p1="0" p2="9" q="-.0048773" sig=".28606757839486296"/>
				<Exception eps="0" p1="4" p2="9" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="5" p2="9" q="-.002925841666666667" sig=".2215665112015024"/>
				<Exception eps=".07687068162049819" p1="6" p2="9" q="-.016588741666666667" sig=".2935511276272418"/>
				<Exception eps="0" p1="8" p2="9" q="0" sig="1"/>
				<Exception eps=".3956480308961489" p1="0" p2="10" q="-.1021364" sig=".31582359558075035"/>
				<Exception eps="0" p1="4" p2="10" q="0" sig="1"/>
				<Exception eps=".12023595968727492" p1="5" p2="10" q="-.061270566666666665" sig=".2513225283873898"/>
				<Exception eps=".2814062724986776" p1="6" p2="10" q="-.34738776666666665" sig=".32330714481312917"/>
				<Exception eps="0" p1="8" p2="10" q="0" sig="1"/>
				<Exception eps="0" p1="9" p2="10" q="0" sig="1"/>
				<Exception eps="0" p1="4" p2="11" q=".0011531666666666665" sig=".6699834754211768"/>
				<Exception eps="0" p1="8" p2="11" q="0" sig="1"/>
				<Exception eps="0" p1="9" p2="11" q="-.010955083333333334" sig=".623567652206065"/>
				<Exception eps="0" p1="10" p2="11" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="0" p2="12" q="-.0385654" sig=".3324834016099747"/>
				<Exception eps="0" p1="4" p2="12" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="5" p2="12" q="-.023134983333333334" sig=".2679823344166141"/>
				<Exception eps=".20291752979375635" p1="6" p2="12" q="-.13116918333333333" sig=".3399669508423535"/>
				<Exception eps="0" p1="8" p2="12" q="0" sig="1"/>
				<Exception eps="0" p1="9" p2="12" q="0" sig="1"/>
				<Exception eps="0" p1="10" p2="12" q="0" sig="1"/>
				<Exception eps="0" p1="11" p2="12" q="-.08662316666666667" sig=".6699834754211768"/>
				<Exception eps=".08670021359327784" p1="4" p2="13" q=".00017765" sig=".3024601148086452"/>
				<Exception eps="0" p1="8" p2="13" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="9" p2="13" q="-.0016876750000000002" sig=".2560442915935335"/>
				<Exception eps=".12023595968727492" p1="10" p2="13" q="-.0353419" sig=".28580030877942086"/>
				<Exception eps="0" p1="12" p2="13" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="4" p2="14" q=".00017765" sig=".3024601148086452"/>
				<Exception eps="0" p1="8" p2="14" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="9" p2="14" q="-.0016876750000000002" sig=".2560442915935335"/>
				<Exception eps=".12023595968727492" p1="10" p2="14" q="-.0353419" sig=".28580030877942086"/>
				<Exception eps="0" p1="12" p2="14" q="0" sig="1"/>
				<Exception eps="0" p1="13" p2="14" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="4" p2="15" q=".00017765" sig=".3024601148086452"/>
				<Exception eps="0" p1="8" p2="15" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="9" p2="15" q="-.0016876750000000002" sig=".2560442915935335"/>
				<Exception eps=".12023595968727492" p1="10" p2="15" q="-.0353419" sig=".28580030877942086"/>
				<Exception eps="0" p1="12" p2="15" q="0" sig="1"/>
				<Exception eps="0" p1="13" p2="15" q="0" sig="1"/>
				<Exception eps="0" p1="14" p2="15" q="0" sig="1"/>
				<Exception eps=".35564000000000007" p1="0" p2="16" q="-.0627707" sig=".3249998523775958"/>
				<Exception eps="0" p1="4" p2="16" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="5" p2="16" q="-.037655491666666666" sig=".26049878518423525"/>
				<Exception eps="0" p1="6" p2="16" q="0" sig="1"/>
				<Exception eps="0" p1="7" p2="16" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="8" p2="16" q="-.15637248333333337" sig=".3324834016099747"/>
				<Exception eps=".08670021359327784" p1="4" p2="17" q=".0007703833333333332" sig=".2234373985095971"/>
				<Exception eps="0" p1="6" p2="17" q="0" sig="1"/>
				<Exception eps=".12012161257658839" p1="7" p2="17" q="-.12965098333333333" sig=".20145001814589353"/>
				<Exception eps="0" p1="16" p2="17" q="0" sig="1"/>
				<Exception eps=".2288648" p1="4" p2="18" q="-7.14e-05" sig=".3399669508423535"/>
				<Exception eps="0" p1="6" p2="18" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="7" p2="18" q=".012016200000000001" sig=".3179795704786499"/>
				<Exception eps="0" p1="16" p2="18" q="0" sig="1"/>
				<Exception eps="0" p1="17" p2="18" q="0" sig="1"/>
				<Exception eps=".07687068162049819" p1="6" p2="19" q=".035848116666666666" sig=".2935511276272418"/>
				<Exception eps="0" p1="16" p2="19" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="17" p2="19" q=".015815516666666668" sig=".17702157529448542"/>
				<Exception eps="0" p1="18" p2="19" q="0" sig="1"/>
				<Exception eps=".07687068162049819" p1="6" p2="20" q=".035848116666666666" sig=".2935511276272418"/>
				<Exception eps="0" p1="16" p2="20" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="17" p2="20" q=".015815516666666668" sig=".17702157529448542"/>
				<Exception eps="0" p1="18" p2="20" q="0" sig="1"/>
				<Exception eps="0" p1="19" p2="20" q="0" sig="1"/>
				<Exception eps=".179912" p1="6" p2="21" q=".306763325" sig=".3399669508423535"/>
				<Exception eps="0" p1="16" p2="21" q="0" sig="1"/>
				<Exception eps=".07687068162049819" p1="17" p2="21" q=".135338225" sig=".2234373985095971"/>
				<Exception eps="0" p1="18" p2="21" q="0" sig="1"/>
				<Exception eps="0" p1="19" p2="21" q="0" sig="1"/>
				<Exception eps="0" p1="20" p2="21" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="16" p2="22" q=".196730025" sig=".31049602124627107"/>
				<Exception eps="0" p1="18" p2="22" q="0" sig="1"/>
				<Exception eps=".12012161257658839" p1="19" p2="22" q="-.03303285" sig=".2715637472635382"/>
				<Exception eps=".12012161257658839" p1="20" p2="22" q="-.03303285" sig=".2715637472635382"/>
				<Exception eps="0" p1="21" p2="22" q="0" sig="1"/>
				<Exception eps=".35564000000000007" p1="16" p2="23" q=".12058764166666669" sig=".3249998523775958"/>
				<Exception eps="0" p1="18" p2="23" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="19" p2="23" q="-.020247816666666668" sig=".28606757839486296"/>
				<Exception eps=".10807766844265286" p1="20" p2="23" q="-.020247816666666668" sig=".28606757839486296"/>
				<Exception eps="0" p1="21" p2="23" q="0" sig="1"/>
				<Exception eps="0" p1="22" p2="23" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="18" p2="24" q="-.0058043999999999995" sig=".2234373985095971"/>
				<Exception eps="0" p1="21" p2="24" q="0" sig="1"/>
				<Exception eps=".12012161257658839" p1="22" p2="24" q="-.1308063" sig=".20145001814589353"/>
				<Exception eps="0" p1="23" p2="24" q="0" sig="1"/>
				<Exception eps=".2288648" p1="18" p2="25" q=".006096300000000001" sig=".3399669508423535"/>
				<Exception eps="0" p1="21" p2="25" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="22" p2="25" q=".137384475" sig=".3179795704786499"/>
				<Exception eps="0" p1="23" p2="25" q="0" sig="1"/>
				<Exception eps="0" p1="24" p2="25" q="0" sig="1"/>
				<Exception eps=".07687068162049819" p1="21" p2="26" q=".07157645000000001" sig=".2935511276272418"/>
				<Exception eps="0" p1="23" p2="26" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="24" p2="26" q=".03312193333333334" sig=".17702157529448542"/>
				<Exception eps="0" p1="25" p2="26" q="0" sig="1"/>
				<Exception eps=".179912" p1="21" p2="27" q=".4224902000000001" sig=".3399669508423535"/>
				<Exception eps="0" p1="23" p2="27" q="0" sig="1"/>
				<Exception eps=".07687068162049819" p1="24" p2="27" q=".19550693333333333" sig=".2234373985095971"/>
				<Exception eps="0" p1="25" p2="27" q="0" sig="1"/>
				<Exception eps="0" p1="26" p2="27" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="23" p2="28" q=".2393767666666667" sig=".31049602124627107"/>
				<Exception eps="0" p1="25" p2="28" q="0" sig="1"/>
				<Exception eps=".12012161257658839" p1="26" p2="28" q="-.09888646666666669" sig=".2715637472635382"/>
				<Exception eps="0" p1="27" p2="28" q="0" sig="1"/>
				<Exception eps=".20291752979375635" p1="21" p2="29" q="-.026778950000000006" sig=".3399669508423535"/>
				<Exception eps="0" p1="23" p2="29" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="24" p2="29" q="-.012391933333333334" sig=".2234373985095971"/>
				<Exception eps="0" p1="25" p2="29" q="0" sig="1"/>
				<Exception eps="0" p1="26" p2="29" q="0" sig="1"/>
				<Exception eps="0" p1="27" p2="29" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="28" p2="29" q=".03699646666666667" sig=".3179795704786499"/>
				<Exception eps=".10807766844265286" p1="23" p2="30" q="-.013982016666666668" sig=".2949765655762664"/>
				<Exception eps="0" p1="25" p2="30" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="26" p2="30" q=".005775966666666668" sig=".2560442915935335"/>
				<Exception eps=".07687068162049819" p1="27" p2="30" q=".03409346666666667" sig=".3024601148086452"/>
				<Exception eps="0" p1="29" p2="30" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="23" p2="31" q="-.013982016666666668" sig=".2949765655762664"/>
				<Exception eps="0" p1="25" p2="31" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="26" p2="31" q=".005775966666666668" sig=".2560442915935335"/>
				<Exception eps=".07687068162049819" p1="27" p2="31" q=".03409346666666667" sig=".3024601148086452"/>
				<Exception eps="0" p1="29" p2="31" q="0" sig="1"/>
				<Exception eps="0" p1="30" p2="31" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="23" p2="32" q="-.006584891666666668" sig=".3324834016099747"/>
				<Exception eps="0" p1="25" p2="32" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="26" p2="32" q=".0027202166666666673" sig=".2935511276272418"/>
				<Exception eps=".20291752979375635" p1="27" p2="32" q=".016056466666666668" sig=".3399669508423535"/>
				<Exception eps="0" p1="29" p2="32" q="0" sig="1"/>
				<Exception eps="0" p1="30" p2="32" q="0" sig="1"/>
				<Exception eps="0" p1="31" p2="32" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="25" p2="33" q="-.0032416833333333336" sig=".3024601148086452"/>
				<Exception eps="0" p1="29" p2="33" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="30" p2="33" q=".0005382333333333334" sig=".2649532787749369"/>
				<Exception eps=".032844399999999996" p1="31" p2="33" q=".0005382333333333334" sig=".2649532787749369"/>
				<Exception eps="0" p1="32" p2="33" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="25" p2="34" q="-.0032416833333333336" sig=".3024601148086452"/>
				<Exception eps="0" p1="29" p2="34" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="30" p2="34" q=".0005382333333333334" sig=".2649532787749369"/>
				<Exception eps=".032844399999999996" p1="31" p2="34" q=".0005382333333333334" sig=".2649532787749369"/>
				<Exception eps="0" p1="32" p2="34" q="0" sig="1"/>
				<Exception eps="0" p1="33" p2="34" q="0" sig="1"/>
				<Exception eps=".2288648" p1="25" p2="35" q=".009483133333333333" sig=".3399669508423535"/>
				<Exception eps="0" p1="29" p2="35" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="30" p2="35" q="-.0015745333333333335" sig=".3024601148086452"/>
				<Exception eps=".08670021359327784" p1="31" p2="35" q="-.0015745333333333335" sig=".3024601148086452"/>
				<Exception eps="0" p1="32" p2="35" q="0" sig="1"/>
				<Exception eps="0" p1="33" p2="35" q="0" sig="1"/>
				<Exception eps="0" p1="34" p2="35" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="29" p2="36" q="-.002739316666666667" sig=".3024601148086452"/>
				<Exception eps="0" p1="32" p2="36" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="33" p2="36" q=".0006822833333333334" sig=".2649532787749369"/>
				<Exception eps=".032844399999999996" p1="34" p2="36" q=".0006822833333333334" sig=".2649532787749369"/>
				<Exception eps="0" p1="35" p2="36" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="29" p2="37" q="-.002739316666666667" sig=".3024601148086452"/>
				<Exception eps="0" p1="32" p2="37" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="33" p2="37" q=".0006822833333333334" sig=".2649532787749369"/>
				<Exception eps=".032844399999999996" p1="34" p2="37" q=".0006822833333333334" sig=".2649532787749369"/>
				<Exception eps="0" p1="35" p2="37" q="0" sig="1"/>
				<Exception eps="0" p1="36" p2="37" q="0" sig="1"/>
				<Exception eps=".2288648" p1="29" p2="38" q=".0007890666666666668" sig=".3399669508423535"/>
				<Exception eps="0" p1="32" p2="38" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="33" p2="38" q="-.00019653333333333336" sig=".3024601148086452"/>
				<Exception eps=".08670021359327784" p1="34" p2="38" q="-.00019653333333333336" sig=".3024601148086452"/>
				<Exception eps="0" p1="35" p2="38" q="0" sig="1"/>
				<Exception eps="0" p1="36" p2="38" q="0" sig="1"/>
				<Exception eps="0" p1="37" p2="38" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="32" p2="39" q=".002120558333333334" sig=".2679823344166141"/>
				<Exception eps="0" p1="35" p2="39" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="36" p2="39" q=".005707758333333334" sig=".2304754983829058"/>
				<Exception eps=".032844399999999996" p1="37" p2="39" q=".005707758333333334" sig=".2304754983829058"/>
				<Exception eps="0" p1="38" p2="39" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="32" p2="40" q=".002120558333333334" sig=".2679823344166141"/>
				<Exception eps="0" p1="35" p2="40" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="36" p2="40" q=".005707758333333334" sig=".2304754983829058"/>
				<Exception eps=".032844399999999996" p1="37" p2="40" q=".005707758333333334" sig=".2304754983829058"/>
				<Exception eps="0" p1="38" p2="40" q="0" sig="1"/>
				<Exception eps="0" p1="39" p2="40" q="0" sig="1"/>
				<Exception eps=".28529542140034425" p1="32" p2="41" q="-.007076725000000001" sig=".3324834016099747"/>
				<Exception eps="0" p1="35" p2="41" q="0" sig="1"/>
				<Exception eps=".10807766844265286" p1="36" p2="41" q="-.019047925" sig=".2949765655762664"/>
				<Exception eps=".10807766844265286" p1="37" p2="41" q="-.019047925" sig=".2949765655762664"/>
				<Exception eps="0" p1="38" p2="41" q="0" sig="1"/>
				<Exception eps="0" p1="39" p2="41" q="0" sig="1"/>
				<Exception eps="0" p1="40" p2="41" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="35" p2="42" q="-.011021733333333334" sig=".2234373985095971"/>
				<Exception eps="0" p1="38" p2="42" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="39" p2="42" q=".031518783333333335" sig=".1514527820838577"/>
				<Exception eps=".032844399999999996" p1="40" p2="42" q=".031518783333333335" sig=".1514527820838577"/>
				<Exception eps="0" p1="41" p2="42" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="35" p2="43" q="-.011021733333333334" sig=".2234373985095971"/>
				<Exception eps="0" p1="38" p2="43" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="39" p2="43" q=".031518783333333335" sig=".1514527820838577"/>
				<Exception eps=".032844399999999996" p1="40" p2="43" q=".031518783333333335" sig=".1514527820838577"/>
				<Exception eps="0" p1="41" p2="43" q="0" sig="1"/>
				<Exception eps="0" p1="42" p2="43" q="0" sig="1"/>
				<Exception eps=".08670021359327784" p1="35" p2="44" q="-.011021733333333334" sig=".2234373985095971"/>
				<Exception eps="0" p1="38" p2="44" q="0" sig="1"/>
				<Exception eps=".032844399999999996" p1="39" p2="44" q=".031518783333333335" sig=".1514527820838577"/>
				<Exception eps=".032844399999999996" p1="40" p2="44" q=".031518783333333335" sig=".1514527820838577"/>
				<Exception eps="0" p1="41" p2="44" q="0" sig="1"/>
				<Exception eps="0" p1="42" p2="44" q="0" sig="1"/>
				<Exception eps="0" p1="43" p2="44" q="0" sig="1"/>
				<Exception eps=".3952717606912996" p1="23" p2="45" q=".2393767666666667" sig=".31049602124627107"/>
				<Exception eps="0" p1="25" p2="45" q="0" sig="1"/>
				<Exception eps=".12012161257658839" p1="26" p2="45" q="-.09888646666666669" sig=".2715637472635382"/>
				<Exception eps="0" p1="27" p2="45" q="0" sig="1"/>
				<Exception eps="0" p1="28" p2="45" q="0" sig="1"/>
				<Exception eps=".3170881327580709" p1="29" p2="45" q=".03699646666666667" sig=".3179795704786499"/>
			</Exceptions>
		</Force>
		<Force forceGroup="0" name="PeriodicTorsionForce" type="PeriodicTorsionForce" usesPeriodic="0" version="2">
			<Torsions>
				<Torsion k=".6508444444444444" p1="0" p2="4" p3="8" p4="9" periodicity="3" phase="0"/>
				<Torsion k=".39748" p1="0" p2="4" p3="8" p4="10" periodicity="4" phase="0"/>
				<Torsion k="1.31796" p1="0" p2="4" p3="8" p4="10" periodicity="3" phase="0"/>
				<Torsion k=".025104" p1="0" p2="4" p3="8" p4="10" periodicity="2" phase="0"/>
				<Torsion k="2.8200160000000003" p1="0" p2="4" p3="8" p4="10" periodicity="1" phase="0"/>
				<Torsion k=".004184" p1="0" p2="4" p3="8" p4="12" periodicity="4" phase="3.141592653589793"/>
				<Torsion k=".619232" p1="0" p2="4" p3="8" p4="12" periodicity="3" phase="0"/>
				<Torsion k=".903744" p1="0" p2="4" p3="8" p4="12" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="1.4100080000000002" p1="0" p2="4" p3="8" p4="12" periodicity="1" phase="0"/>
				<Torsion k=".6508444444444444" p1="1" p2="0" p3="4" p4="5" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="1" p2="0" p3="4" p4="6" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="1" p2="0" p3="4" p4="8" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="2" p2="0" p3="4" p4="5" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="2" p2="0" p3="4" p4="6" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="2" p2="0" p3="4" p4="8" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="3" p2="0" p3="4" p4="5" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="3" p2="0" p3="4" p4="6" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="3" p2="0" p3="4" p4="8" periodicity="3" phase="0"/>
				<Torsion k="10.46" p1="4" p2="6" p3="16" p4="17" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="10.46" p1="4" p2="6" p3="16" p4="18" periodicity="2" phase="3.141592653589793"/>
				<Torsion k=".054392" p1="4" p2="8" p3="10" p4="11" periodicity="4" phase="0"/>
				<Torsion k=".987424" p1="4" p2="8" p3="10" p4="11" periodicity="3" phase="0"/>
				<Torsion k="1.050184" p1="4" p2="8" p3="10" p4="11" periodicity="2" phase="0"/>
				<Torsion k=".025104" p1="4" p2="8" p3="10" p4="11" periodicity="1" phase="3.141592653589793"/>
				<Torsion k=".66944" p1="4" p2="8" p3="12" p4="13" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="4" p2="8" p3="12" p4="14" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="4" p2="8" p3="12" p4="15" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="5" p2="4" p3="8" p4="9" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="5" p2="4" p3="8" p4="10" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="5" p2="4" p3="8" p4="12" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="6" p2="4" p3="8" p4="9" periodicity="3" phase="0"/>
				<Torsion k=".6527040000000001" p1="6" p2="4" p3="8" p4="10" periodicity="4" phase="0"/>
				<Torsion k="1.31796" p1="6" p2="4" p3="8" p4="10" periodicity="3" phase="0"/>
				<Torsion k=".497896" p1="6" p2="4" p3="8" p4="10" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="2.916248" p1="6" p2="4" p3="8" p4="10" periodicity="1" phase="3.141592653589793"/>
				<Torsion k=".468608" p1="6" p2="4" p3="8" p4="12" periodicity="4" phase="0"/>
				<Torsion k=".619232" p1="6" p2="4" p3="8" p4="12" periodicity="3" phase="0"/>
				<Torsion k="1.209176" p1="6" p2="4" p3="8" p4="12" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="1.6987040000000002" p1="6" p2="4" p3="8" p4="12" periodicity="1" phase="3.141592653589793"/>
				<Torsion k="1.75728" p1="6" p2="16" p3="18" p4="21" periodicity="3" phase="0"/>
				<Torsion k="1.12968" p1="6" p2="16" p3="18" p4="21" periodicity="2" phase="0"/>
				<Torsion k="10.46" p1="7" p2="6" p3="16" p4="17" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="8.368" p1="7" p2="6" p3="16" p4="17" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="7" p2="6" p3="16" p4="18" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="1.6736000000000002" p1="8" p2="4" p3="6" p4="16" periodicity="3" phase="0"/>
				<Torsion k=".8368000000000001" p1="8" p2="4" p3="6" p4="16" periodicity="2" phase="0"/>
				<Torsion k=".8368000000000001" p1="8" p2="4" p3="6" p4="16" periodicity="1" phase="0"/>
				<Torsion k=".6973333333333334" p1="9" p2="8" p3="10" p4="11" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="9" p2="8" p3="12" p4="13" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="9" p2="8" p3="12" p4="14" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="9" p2="8" p3="12" p4="15" periodicity="3" phase="0"/>
				<Torsion k="1.046" p1="10" p2="8" p3="12" p4="13" periodicity="1" phase="0"/>
				<Torsion k="1.046" p1="10" p2="8" p3="12" p4="14" periodicity="1" phase="0"/>
				<Torsion k="1.046" p1="10" p2="8" p3="12" p4="15" periodicity="1" phase="0"/>
				<Torsion k=".200832" p1="11" p2="10" p3="8" p4="12" periodicity="4" phase="0"/>
				<Torsion k=".987424" p1="11" p2="10" p3="8" p4="12" periodicity="3" phase="0"/>
				<Torsion k=".330536" p1="11" p2="10" p3="8" p4="12" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="2.690312" p1="11" p2="10" p3="8" p4="12" periodicity="1" phase="0"/>
				<Torsion k="2.3012" p1="16" p2="18" p3="21" p4="23" periodicity="3" phase="3.141592653589793"/>
				<Torsion k="6.610720000000001" p1="16" p2="18" p3="21" p4="23" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="1.8828" p1="16" p2="18" p3="21" p4="23" periodicity="1" phase="3.141592653589793"/>
				<Torsion k="10.46" p1="18" p2="21" p3="23" p4="24" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="10.46" p1="18" p2="21" p3="23" p4="25" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="3.3472000000000004" p1="19" p2="18" p3="21" p4="22" periodicity="1" phase="0"/>
				<Torsion k=".33472" p1="19" p2="18" p3="21" p4="22" periodicity="3" phase="3.141592653589793"/>
				<Torsion k="3.3472000000000004" p1="20" p2="18" p3="21" p4="22" periodicity="1" phase="0"/>
				<Torsion k=".33472" p1="20" p2="18" p3="21" p4="22" periodicity="3" phase="3.141592653589793"/>
				<Torsion k="1.75728" p1="21" p2="23" p3="25" p4="27" periodicity="3" phase="0"/>
				<Torsion k="1.12968" p1="21" p2="23" p3="25" p4="27" periodicity="2" phase="0"/>
				<Torsion k="3.3472000000000004" p1="21" p2="23" p3="25" p4="29" periodicity="3" phase="0"/>
				<Torsion k="7.5312" p1="21" p2="23" p3="25" p4="29" periodicity="2" phase="0"/>
				<Torsion k="8.368" p1="21" p2="23" p3="25" p4="29" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="22" p2="21" p3="23" p4="24" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="8.368" p1="22" p2="21" p3="23" p4="24" periodicity="1" phase="0"/>
				<Torsion k="10.46" p1="22" p2="21" p3="23" p4="25" periodicity="2" phase="3.141592653589793"/>
				<Torsion k=".6508444444444444" p1="23" p2="25" p3="29" p4="30" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="23" p2="25" p3="29" p4="31" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="23" p2="25" p3="29" p4="32" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="25" p2="29" p3="32" p4="33" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="25" p2="29" p3="32" p4="34" periodicity="3" phase="0"/>
				<Torsion k=".75312" p1="25" p2="29" p3="32" p4="35" periodicity="3" phase="0"/>
				<Torsion k="1.046" p1="25" p2="29" p3="32" p4="35" periodicity="2" phase="3.141592653589793"/>
				<Torsion k=".8368000000000001" p1="25" p2="29" p3="32" p4="35" periodicity="1" phase="3.141592653589793"/>
				<Torsion k=".6508444444444444" p1="26" p2="25" p3="29" p4="30" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="26" p2="25" p3="29" p4="31" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="26" p2="25" p3="29" p4="32" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="27" p2="25" p3="29" p4="30" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="27" p2="25" p3="29" p4="31" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="27" p2="25" p3="29" p4="32" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="29" p2="32" p3="35" p4="36" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="29" p2="32" p3="35" p4="37" periodicity="3" phase="0"/>
				<Torsion k=".75312" p1="29" p2="32" p3="35" p4="38" periodicity="3" phase="0"/>
				<Torsion k="1.046" p1="29" p2="32" p3="35" p4="38" periodicity="2" phase="3.141592653589793"/>
				<Torsion k=".8368000000000001" p1="29" p2="32" p3="35" p4="38" periodicity="1" phase="3.141592653589793"/>
				<Torsion k=".6276" p1="30" p2="29" p3="32" p4="33" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="30" p2="29" p3="32" p4="34" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="30" p2="29" p3="32" p4="35" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="31" p2="29" p3="32" p4="33" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="31" p2="29" p3="32" p4="34" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="31" p2="29" p3="32" p4="35" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="32" p2="35" p3="38" p4="39" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="32" p2="35" p3="38" p4="40" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="32" p2="35" p3="38" p4="41" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="33" p2="32" p3="35" p4="36" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="33" p2="32" p3="35" p4="37" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="33" p2="32" p3="35" p4="38" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="34" p2="32" p3="35" p4="36" periodicity="3" phase="0"/>
				<Torsion k=".6276" p1="34" p2="32" p3="35" p4="37" periodicity="3" phase="0"/>
				<Torsion k=".66944" p1="34" p2="32" p3="35" p4="38" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="35" p2="38" p3="41" p4="42" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="35" p2="38" p3="41" p4="43" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="35" p2="38" p3="41" p4="44" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="36" p2="35" p3="38" p4="39" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="36" p2="35" p3="38" p4="40" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="36" p2="35" p3="38" p4="41" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="37" p2="35" p3="38" p4="39" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="37" p2="35" p3="38" p4="40" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="37" p2="35" p3="38" p4="41" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="39" p2="38" p3="41" p4="42" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="39" p2="38" p3="41" p4="43" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="39" p2="38" p3="41" p4="44" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="40" p2="38" p3="41" p4="42" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="40" p2="38" p3="41" p4="43" periodicity="3" phase="0"/>
				<Torsion k=".6508444444444444" p1="40" p2="38" p3="41" p4="44" periodicity="3" phase="0"/>
				<Torsion k="43.932" p1="4" p2="16" p3="6" p4="7" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="4.6024" p1="6" p2="18" p3="16" p4="17" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="43.932" p1="18" p2="23" p3="21" p4="22" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="4.6024" p1="21" p2="25" p3="23" p4="24" periodicity="2" phase="3.141592653589793"/>
				<Torsion k="43.932" p1="25" p2="28" p3="27" p4="45" periodicity="2" phase="3.141592653589793"/>
			</Torsions>
		</Force>
		<Force forceGroup="0" frequency="1" name="CMMotionRemover" type="CMMotionRemover" version="1"/>
		<Force forceGroup="0" name="HarmonicAngleForce" type="HarmonicAngleForce" usesPeriodic="0" version="2">
			<Angles>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="0" p2="4" p3="5"/>
				<Angle a="1.9408061282176945" k="669.44" p1="0" p2="4" p3="6"/>
				<Angle a="1.9408061282176945" k="669.44" p1="0" p2="4" p3="8"/>
				<Angle a="1.911135530933791" k="292.88" p1="1" p2="0" p3="2"/>
				<Angle a="1.911135530933791" k="292.88" p1="1" p2="0" p3="3"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="1" p2="0" p3="4"/>
				<Angle a="1.911135530933791" k="292.88" p1="2" p2="0" p3="3"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="2" p2="0" p3="4"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="3" p2="0" p3="4"/>
				<Angle a="2.101376419401173" k="669.44" p1="4" p2="6" p3="7"/>
				<Angle a="2.035053907825388" k="585.76" p1="4" p2="6" p3="16"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="4" p2="8" p3="9"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="4" p2="8" p3="10"/>
				<Angle a="1.911135530933791" k="334.72" p1="4" p2="8" p3="12"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="5" p2="4" p3="6"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="5" p2="4" p3="8"/>
				<Angle a="1.9390607989657" k="527.184" p1="6" p2="4" p3="8"/>
				<Angle a="2.0943951023931953" k="418.40000000000003" p1="6" p2="16" p3="17"/>
				<Angle a="2.1275563581810877" k="418.40000000000003" p1="6" p2="16" p3="18"/>
				<Angle a="2.1450096507010312" k="669.44" p1="7" p2="6" p3="16"/>
				<Angle a="1.8936822384138476" k="460.24" p1="8" p2="10" p3="11"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="8" p2="12" p3="13"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="8" p2="12" p3="14"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="8" p2="12" p3="15"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="9" p2="8" p3="10"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="9" p2="8" p3="12"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="10" p2="8" p3="12"/>
				<Angle a="1.911135530933791" k="292.88" p1="13" p2="12" p3="14"/>
				<Angle a="1.911135530933791" k="292.88" p1="13" p2="12" p3="15"/>
				<Angle a="1.911135530933791" k="292.88" p1="14" p2="12" p3="15"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="16" p2="18" p3="19"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="16" p2="18" p3="20"/>
				<Angle a="1.9216075064457567" k="527.184" p1="16" p2="18" p3="21"/>
				<Angle a="2.0601866490541068" k="418.40000000000003" p1="17" p2="16" p3="18"/>
				<Angle a="2.101376419401173" k="669.44" p1="18" p2="21" p3="22"/>
				<Angle a="2.035053907825388" k="585.76" p1="18" p2="21" p3="23"/>
				<Angle a="1.911135530933791" k="292.88" p1="19" p2="18" p3="20"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="19" p2="18" p3="21"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="20" p2="18" p3="21"/>
				<Angle a="2.0943951023931953" k="418.40000000000003" p1="21" p2="23" p3="24"/>
				<Angle a="2.1275563581810877" k="418.40000000000003" p1="21" p2="23" p3="25"/>
				<Angle a="2.1450096507010312" k="669.44" p1="22" p2="21" p3="23"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="23" p2="25" p3="26"/>
				<Angle a="1.9216075064457567" k="527.184" p1="23" p2="25" p3="27"/>
				<Angle a="1.9146261894377796" k="669.44" p1="23" p2="25" p3="29"/>
				<Angle a="2.0601866490541068" k="418.40000000000003" p1="24" p2="23" p3="25"/>
				<Angle a="2.0420352248333655" k="585.76" p1="25" p2="27" p3="28"/>
				<Angle a="2.0420352248333655" k="585.76" p1="25" p2="27" p3="45"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="25" p2="29" p3="30"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="25" p2="29" p3="31"/>
				<Angle a="1.911135530933791" k="334.72" p1="25" p2="29" p3="32"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="26" p2="25" p3="27"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="26" p2="25" p3="29"/>
				<Angle a="1.9390607989657" k="527.184" p1="27" p2="25" p3="29"/>
				<Angle a="2.199114857512855" k="669.44" p1="28" p2="27" p3="45"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="29" p2="32" p3="33"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="29" p2="32" p3="34"/>
				<Angle a="1.911135530933791" k="334.72" p1="29" p2="32" p3="35"/>
				<Angle a="1.911135530933791" k="292.88" p1="30" p2="29" p3="31"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="30" p2="29" p3="32"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="31" p2="29" p3="32"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="32" p2="35" p3="36"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="32" p2="35" p3="37"/>
				<Angle a="1.911135530933791" k="334.72" p1="32" p2="35" p3="38"/>
				<Angle a="1.911135530933791" k="292.88" p1="33" p2="32" p3="34"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="33" p2="32" p3="35"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="34" p2="32" p3="35"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="35" p2="38" p3="39"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="35" p2="38" p3="40"/>
				<Angle a="1.9408061282176945" k="669.44" p1="35" p2="38" p3="41"/>
				<Angle a="1.911135530933791" k="292.88" p1="36" p2="35" p3="37"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="36" p2="35" p3="38"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="37" p2="35" p3="38"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="38" p2="41" p3="42"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="38" p2="41" p3="43"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="38" p2="41" p3="44"/>
				<Angle a="1.911135530933791" k="292.88" p1="39" p2="38" p3="40"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="39" p2="38" p3="41"/>
				<Angle a="1.911135530933791" k="418.40000000000003" p1="40" p2="38" p3="41"/>
				<Angle a="1.911135530933791" k="292.88" p1="42" p2="41" p3="43"/>
				<Angle a="1.911135530933791" k="292.88" p1="42" p2="41" p3="44"/>
				<Angle a="1.911135530933791" k="292.88" p1="43" p2="41" p3="44"/>
			</Angles>
		</Force>
		<Force cutoff="1.6" forceGroup="0" method="1" name="GBSAOBCForce" soluteDielectric="1" solventDielectric="78.3" surfaceAreaEnergy="2.25936" type="GBSAOBCForce" version="2">
			<Particles>
				<Particle q=".1812" r=".155" scale=".79"/>
				<Particle q=".1934" r=".13" scale=".85"/>
				<Particle q=".1934" r=".13" scale=".85"/>
				<Particle q=".1934" r=".13" scale=".85"/>
				<Particle q=".0034" r=".16999999999999998" scale=".72"/>
				<Particle q=".1087" r=".12" scale=".85"/>
				<Particle q=".6163" r=".16999999999999998" scale=".72"/>
				<Particle q="-.5722" r=".15" scale=".85"/>
				<Particle q=".4514" r=".16999999999999998" scale=".72"/>
				<Particle q="-.0323" r=".12" scale=".85"/>
				<Particle q="-.6764" r=".15" scale=".85"/>
				<Particle q=".407" r=".12" scale=".85"/>
				<Particle q="-.2554" r=".16999999999999998" scale=".72"/>
				<Particle q=".0627" r=".12" scale=".85"/>
				<Particle q=".0627" r=".12" scale=".85"/>
				<Particle q=".0627" r=".12" scale=".85"/>
				<Particle q="-.4157" r=".155" scale=".79"/>
				<Particle q=".2719" r=".13" scale=".85"/>
				<Particle q="-.0252" r=".16999999999999998" scale=".72"/>
				<Particle q=".0698" r=".12" scale=".85"/>
				<Particle q=".0698" r=".12" scale=".85"/>
				<Particle q=".5973" r=".16999999999999998" scale=".72"/>
				<Particle q="-.5679" r=".15" scale=".85"/>
				<Particle q="-.3481" r=".155" scale=".79"/>
				<Particle q=".2764" r=".13" scale=".85"/>
				<Particle q="-.2903" r=".16999999999999998" scale=".72"/>
				<Particle q=".1438" r=".12" scale=".85"/>
				<Particle q=".8488" r=".16999999999999998" scale=".72"/>
				<Particle q="-.8252" r=".15" scale=".85"/>
				<Particle q="-.0538" r=".16999999999999998" scale=".72"/>
				<Particle q=".0482" r=".12" scale=".85"/>
				<Particle q=".0482" r=".12" scale=".85"/>
				<Particle q=".0227" r=".16999999999999998" scale=".72"/>
				<Particle q=".0134" r=".12" scale=".85"/>
				<Particle q=".0134" r=".12" scale=".85"/>
				<Particle q="-.0392" r=".16999999999999998" scale=".72"/>
				<Particle q=".0611" r=".12" scale=".85"/>
				<Particle q=".0611" r=".12" scale=".85"/>
				<Particle q="-.0176" r=".16999999999999998" scale=".72"/>
				<Particle q=".1121" r=".12" scale=".85"/>
				<Particle q=".1121" r=".12" scale=".85"/>
				<Particle q="-.3741" r=".155" scale=".79"/>
				<Particle q=".3374" r=".13" scale=".85"/>
				<Particle q=".3374" r=".13" scale=".85"/>
				<Particle q=".3374" r=".13" scale=".85"/>
				<Particle q="-.8252" r=".15" scale=".85"/>
			</Particles>
		</Force>
		<Force forceGroup="0" name="HarmonicBondForce" type="HarmonicBondForce" usesPeriodic="0" version="2">
			<Bonds/>
		</Force>
	</Forces>
</System>
