<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" visible="yes" title=""/>
    <tab type="pages" visible="yes" title="Manual" intro=""/>
    <tab type="modules" visible="yes" title="Calls and types" intro="Each level, and its headers."/>
  </navindex>
  <class>
    <briefdescription visible="yes"/>
    <memberdef>
      <typedefs title="Member types"/>
      <variables title="Member values"/>
      <constructors title="Constructors"/>
      <functions title="Member functions"/>
    </memberdef>
  </class>
  <concept>
    <detaileddescription title="Concept"/>
  </concept>
  <group>
    <detaileddescription title="Overview"/>
    <memberdecl>
      <nestedgroups visible="yes" title="Headers"/>
      <concepts visible="yes" title="Concepts"/>
    </memberdecl>
    <memberdef>
      <functions title="Calls"/>
      <inlineclasses title="Types"/>
      <typedefs title="Aliases"/>
      <variables title="Constants"/>
    </memberdef>
  </group>
</doxygenlayout>
