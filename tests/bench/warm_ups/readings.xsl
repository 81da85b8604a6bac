<xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html"/>
  <xsl:template match="/">
    <table>
      <xsl:for-each-group select="//reading" group-by="@station">
        <xsl:sort select="current-grouping-key()"/>
        <tr><th><xsl:value-of select="@station"/></th><td><xsl:value-of select="format-number(avg(current-group()/celsius), '0.00')"/></td></tr>
        <xsl:apply-templates select="current-group()[celsius &lt; 0]"/>
      </xsl:for-each-group>
    </table>
  </xsl:template>
  <xsl:template match="reading"><tr class="{@station}"><td><xsl:value-of select="concat('frost on ', @day)"/></td></tr></xsl:template>
</xsl:stylesheet>
