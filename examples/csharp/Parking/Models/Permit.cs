using System;

namespace Parking.Models
{
    public class Permit
    {
        public string Plate { get; set; }
        public string Zone { get; set; }
        public int Status { get; set; }
        public int Emissions { get; set; }
        public DateTime Expires { get; set; }
    }
}
