<!-- Groups orders by customer, with keys, sorting and number formats. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html" indent="yes"/>
  <xsl:key name="by-customer" match="order" use="@customer"/>
  <xsl:template match="/orders">
    <table>
      <xsl:apply-templates select="order[generate-id() = generate-id(key('by-customer', @customer)[1])]">
        <xsl:sort select="sum(key('by-customer', @customer)/price)" data-type="number" order="descending"/>
      </xsl:apply-templates>
    </table>
  </xsl:template>
  <xsl:template match="order">
    <xsl:variable name="all" select="key('by-customer', @customer)"/>
    <tr>
      <td><xsl:number value="position()" format="I"/></td>
      <td><xsl:value-of select="translate(@customer, '0123456789', 'abcdefghij')"/></td>
      <td><xsl:value-of select="format-number(sum($all/price) div count($all[price > 10]), '#,##0.00')"/></td>
    </tr>
  </xsl:template>
</xsl:stylesheet>
