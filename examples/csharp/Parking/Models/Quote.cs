namespace Parking.Models
{
    public class Quote
    {
        public string Plate { get; set; }
        public decimal Fee { get; set; }
    }
}
