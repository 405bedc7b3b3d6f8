<?xml version="1.0"?><SASroot><SASentry><Title>t</Title><SASdata>
<Idata><Q unit="1/nm">1</Q><I unit="1/m">5</I><Idev unit="1/m">2</Idev><Qdev unit="1/A">0.1</Qdev></Idata>
<Idata><Q unit="1/nm">2</Q><I unit="1/m">3</I><Idev unit="1/m">1</Idev><dQl unit="1/A">0.1</dQl></Idata>
</SASdata></SASentry></SASroot>
