<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" indent="yes"/>
  <xsl:template match="/shipments">
    <html><body>
      <xsl:for-each-group select="shipment" group-by="@port">
        <xsl:sort select="sum(current-group()/@tonnes)" order="descending"/>
        <h2><xsl:value-of select="upper-case(@port), format-number(sum(current-group()/@tonnes), '#,##0.0')"/></h2>
        <ul><xsl:apply-templates select="current-group()"><xsl:sort select="@date"/></xsl:apply-templates></ul>
      </xsl:for-each-group>
    </body></html>
  </xsl:template>
  <xsl:template match="shipment[@tonnes > 50]"><li id="s{@id}"><b><xsl:value-of select="@date, @tonnes"/></b></li></xsl:template>
  <xsl:template match="shipment"><li id="s{@id}"><xsl:value-of select="@date, @tonnes"/></li></xsl:template>
</xsl:stylesheet>
