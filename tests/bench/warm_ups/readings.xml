<readings>
  <reading station="ridge" day="2023-03-01"><celsius>-5.0</celsius></reading>
  <reading station="south" day="2023-03-02"><celsius>10.0</celsius></reading>
  <reading station="north" day="2023-03-03"><celsius>15.3</celsius></reading>
  <reading station="north" day="2023-03-04"><celsius>-1.2</celsius></reading>
  <reading station="north" day="2023-03-05"><celsius>-4.9</celsius></reading>
  <reading station="south" day="2023-03-06"><celsius>10.7</celsius></reading>
  <reading station="ridge" day="2023-03-07"><celsius>14.0</celsius></reading>
  <reading station="ridge" day="2023-03-08"><celsius>-2.2</celsius></reading>
  <reading station="south" day="2023-03-09"><celsius>3.6</celsius></reading>
  <reading station="south" day="2023-03-10"><celsius>-4.3</celsius></reading>
  <reading station="south" day="2023-03-11"><celsius>6.4</celsius></reading>
  <reading station="ridge" day="2023-03-12"><celsius>14.6</celsius></reading>
  <reading station="ridge" day="2023-03-13"><celsius>13.9</celsius></reading>
  <reading station="north" day="2023-03-14"><celsius>18.0</celsius></reading>
  <reading station="south" day="2023-03-15"><celsius>14.3</celsius></reading>
  <reading station="south" day="2023-03-16"><celsius>17.0</celsius></reading>
  <reading station="ridge" day="2023-03-17"><celsius>13.0</celsius></reading>
  <reading station="north" day="2023-03-18"><celsius>7.1</celsius></reading>
  <reading station="north" day="2023-03-19"><celsius>-2.7</celsius></reading>
  <reading station="ridge" day="2023-03-20"><celsius>12.5</celsius></reading>
</readings>
